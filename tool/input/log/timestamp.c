// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "base/text.h"
#include "input/log/timestamp.h"

#define DIGITS "0123456789"
#define DAY 86400
/* No host has been up for 31 years: more seconds than this are counted from 1970, as by UCX. */
#define MAX_UPTIME 1e9

const char *after_time_of_day(const char *line)
{
	const char *at;

	for (at = line; (at = strchr(at, ':')) && at < line + PREFIX_LENGTH; at++) {
		if (at >= line + 2 && strspn(at - 2, DIGITS) == 2 && strspn(at + 1, DIGITS) == 2 &&
		    at[3] == ':' && strspn(at + 4, DIGITS) == 2 &&
		    (at == line + 2 || !isdigit((unsigned char)at[-3])))
			return at + 6;
	}
	return NULL;
}

/* Where the number of "[ 1234.567890]" starts, or NULL. */
static const char *find_seconds(const char *line)
{
	const char *at = memchr(line, '[', strnlen(line, PREFIX_LENGTH / 2));
	size_t digits;

	if (!at)
		return NULL;
	at += 1 + strspn(at + 1, " +");
	digits = strspn(at, DIGITS);
	return digits && at[digits] == '.' && strspn(at + digits + 1, DIGITS) >= 6 ? at : NULL;
}

bool has_timestamp(const char *line)
{
	return find_seconds(line) || after_time_of_day(line);
}

/* mktime() looks at the zone's file on each call, so the last minute's answer is kept. */
static double local_time(const struct tm *parts)
{
	static struct tm last;
	static time_t minute;
	struct tm copy = *parts;

	if (parts->tm_min != last.tm_min || parts->tm_hour != last.tm_hour ||
	    parts->tm_mday != last.tm_mday || parts->tm_mon != last.tm_mon ||
	    parts->tm_year != last.tm_year) {
		copy.tm_sec = 0;
		copy.tm_isdst = -1;
		minute = mktime(&copy);
		last = *parts;
	}
	return (double)(minute + parts->tm_sec);
}

static void add_latest_year(struct tm *parts)
{
	time_t tomorrow = (time_t)wall_now() + DAY;
	struct tm today;

	gmtime_r(&tomorrow, &today);
	parts->tm_year = today.tm_year -
			 (parts->tm_mon > today.tm_mon ||
			  (parts->tm_mon == today.tm_mon && parts->tm_mday > today.tm_mday));
}

/* Whether the text that ends at @end is like @example, and reads as @format. */
static bool read_before(const char *line, const char *end, const char *example, const char *format,
			struct tm *parts)
{
	size_t length = strlen(example);

	return (size_t)(end - line) >= length && strptime(end - length, format, parts) == end;
}

/* @end is where the time of day ends. */
static bool read_date(const char *line, const char *end, struct tm *parts)
{
	if (read_before(line, end, "2026-03-01T04:05:06", "%Y-%m-%dT%T", parts) ||
	    read_before(line, end, "2026-03-01 04:05:06", "%Y-%m-%d %T", parts))
		return true;
	if (!read_before(line, end, "Mar 01 04:05:06", "%b %d %T", parts) &&
	    !read_before(line, end, "Mar 1 04:05:06", "%b %d %T", parts))
		return false;
	/* Only "dmesg -T" gives the year. */
	if (!strptime(end, " %Y]", parts))
		add_latest_year(parts);
	return true;
}

static bool read_wall_time(const char *line, struct interval *when)
{
	const char *end = after_time_of_day(line);
	double time, fraction = 0, unit = 1;
	struct tm parts = {}, zone = {};

	if (!end || !read_date(line, end, &parts))
		return false;
	if (*end == '.' || *end == ',') {
		for (end++; isdigit((unsigned char)*end); end++) {
			unit /= 10;
			fraction += unit * (*end - '0');
		}
	}
	if (*end != ' ' && strptime(end, "%z", &zone))
		time = (double)(timegm(&parts) - zone.tm_gmtoff) + fraction;
	else
		time = local_time(&parts) + fraction;
	*when = (struct interval){ time, unit < 1 ? time : time + 1, CLOCK_KIND_WALL };
	return true;
}

struct interval find_time(const char *line)
{
	struct interval when = empty_observation().when;
	const char *seconds = find_seconds(line);
	double time;

	/* "dmesg -H" gives the time since an earlier line, after a plus. */
	if (read_wall_time(line, &when) || !seconds || seconds[-1] == '+')
		return when;
	time = strtod(seconds, NULL);
	return (struct interval){ time, time,
				  time < MAX_UPTIME ? CLOCK_KIND_MONOTONIC : CLOCK_KIND_WALL };
}
