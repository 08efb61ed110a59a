// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "base/memory.h"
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
		const char *names;
		double seconds;
	} * unit, units[] = { { "||s|sec|second|seconds|", 1 },
			      { "|ms|", 0.001 },
			      { "|m|min|minute|minutes|", 60 },
			      { "|h|hour|hours|", 3600 },
			      { "|d|day|days|", 86400 },
			      { "|w|week|weeks|", 7 * 86400 },
			      {} };
	AUTO_FREE char *name = NULL;
	double number;
	char *suffix;

	if (!isdigit((unsigned char)*text) || strchr(text, '|'))
		return false;
	number = strtod(text, &suffix);
	name = format_string("|%s|", suffix + strspn(suffix, " "));
	for (unit = units; unit->names && !strstr(unit->names, name); unit++)
		;
	*seconds = number * unit->seconds;
	return unit->names && *seconds < 1e9;
}

/* A time of day alone is the last one that has passed. */
static bool parse_recent_time(const char *text, double *moment)
{
	bool is_yesterday = starts_with(text, "yesterday");
	bool has_day = is_yesterday || starts_with(text, "today");
	time_t now = time(NULL);
	struct tm parts;

	localtime_r(&now, &parts);
	parts.tm_hour = 0;
	parts.tm_min = 0;
	parts.tm_sec = 0;
	parts.tm_mday -= is_yesterday;
	parts.tm_isdst = -1;
	if (has_day)
		text += strlen(is_yesterday ? "yesterday" : "today");
	if (*text || !has_day)
		text = strptime(text, " %H:%M", &parts);
	if (text && *text == ':')
		text = strptime(text + 1, "%S", &parts);
	if (!has_day && mktime(&parts) > now) {
		parts.tm_mday--;
		parts.tm_isdst = -1;
	}
	*moment = (double)mktime(&parts);
	return text && !*text;
}

bool parse_moment(const char *text, double *time)
{
	size_t length = strlen(text) - (ends_with(text, " ago") ? strlen(" ago") : 0);
	AUTO_FREE char *duration = copy_bytes(text, length);
	double age = 0;

	if (parse_wall_time(text, time) || parse_recent_time(text, time))
		return true;
	if (!equals(text, "now") && !parse_duration(duration + (*duration == '-'), &age))
		return false;
	*time = wall_now() - age;
	return true;
}
