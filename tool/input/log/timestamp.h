/* SPDX-License-Identifier: GPL-2.0 */
/* The time at the start of a line of a log. */
#ifndef TOOL_INPUT_LOG_TIMESTAMP_H
#define TOOL_INPUT_LOG_TIMESTAMP_H

#include "model/observation.h"

/* Where a time that starts at @at ends, with its brackets; or NULL. */
const char *after_timestamp(const char *at);
/* Whether that time is the kernel's seconds since boot. */
bool is_uptime(const char *at);
/* A quick look for syslog's time or ISO's, at the line's very start. */
bool starts_with_usual_time(const char *line, size_t length);
/* Anywhere in the line's first bytes, in any form. */
bool has_timestamp(const char *line);
/*
 * Prefers a date to the seconds since boot. A time with no zone is local time, and one with no
 * year, as syslog writes it, is in the last twelve months. One with no fraction spans its second.
 */
struct interval find_time(const char *line);

#endif
