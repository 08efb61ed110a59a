// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "base/text.h"

static double now_on(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double monotonic_now(void)
{
	return now_on(CLOCK_MONOTONIC);
}

double wall_now(void)
{
	return now_on(CLOCK_REALTIME);
}

char *format_wall_time(double time)
{
	long long microseconds = time > 0 && time < 1e11 ? (long long)(time * 1e6 + 0.5) : 0;
	time_t seconds = microseconds / 1000000;
	char date[32];
	struct tm parts;

	strftime(date, sizeof(date), "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
	return format_string("%s.%06lldZ", date, microseconds % 1000000);
}

bool parse_wall_time(const char *text, double *time)
{
	struct tm parts = { .tm_isdst = -1 }, zone = {};
	char *rest = text ? strptime(text, "%Y-%m-%d", &parts) : NULL;
	double fraction = 0;

	if (rest && (*rest == 'T' || *rest == ' '))
		rest = strptime(rest + 1, "%H:%M", &parts);
	if (rest && *rest == ':')
		rest = strptime(rest + 1, "%S", &parts);
	if (rest && *rest == '.' && isdigit((unsigned char)rest[1]))
		fraction = strtod(rest, &rest);
	if (!rest)
		return false;
	if (!*rest) {
		*time = (double)mktime(&parts) + fraction;
		return true;
	}
	rest = strptime(rest, "%z", &zone);
	*time = (double)(timegm(&parts) - zone.tm_gmtoff) + fraction;
	return rest && !*rest;
}

bool parse_duration(const char *text, double *seconds)
{
	static const struct {
		const char *suffix;
		double seconds;
	} * unit, units[] = { { "", 1 },     { "s", 1 },    { "ms", 0.001 }, { "m", 60 },
			      { "min", 60 }, { "h", 3600 }, { "d", 86400 },  {} };
	double number;
	char *suffix;

	if (!isdigit((unsigned char)*text))
		return false;
	number = strtod(text, &suffix);
	suffix += strspn(suffix, " ");
	for (unit = units; unit->suffix && !equals(unit->suffix, suffix); unit++)
		;
	*seconds = number * unit->seconds;
	return unit->suffix && *seconds < 1e9;
}
