/* SPDX-License-Identifier: GPL-2.0 */
/* Times, as seconds in a double: exact to a microsecond for the next two centuries. */
#ifndef TOOL_BASE_CLOCK_H
#define TOOL_BASE_CLOCK_H

#include <stdbool.h>

double monotonic_now(void);
double wall_now(void);
/* As records write it: 2026-03-01T04:05:06.789012Z. */
char *format_wall_time(double time);
/* ISO 8601, to the day at least. Without a Z or an offset it is local time. */
bool parse_wall_time(const char *text, double *time);
/* Such as 90, 90s, 15m, 2h, 1d or "3 weeks". */
bool parse_duration(const char *text, double *seconds);
/* Any of those, as an age; or as people type it: "04:38", "yesterday 9:00", "2 hours ago". */
bool parse_moment(const char *text, double *time);

#endif
