/* SPDX-License-Identifier: GPL-2.0 */
/* The time at the start of a line of a log. */
#ifndef TOOL_INPUT_LOG_TIMESTAMP_H
#define TOOL_INPUT_LOG_TIMESTAMP_H

#include "model/observation.h"

/* A time is looked for only in this many of a line's first bytes. */
#define PREFIX_LENGTH 48

/* Where the first HH:MM:SS ends, or NULL. */
const char *after_time_of_day(const char *line);
/* A line with a time is a message of its own, and never the rest of a wrapped one. */
bool has_timestamp(const char *line);
/*
 * Prefers a date to the seconds since boot. A time with no zone is local time, and one with no
 * year, as syslog writes it, is in the last twelve months. One with no fraction spans its second.
 */
struct interval find_time(const char *line);

#endif
