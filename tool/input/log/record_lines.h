/* SPDX-License-Identifier: GPL-2.0 */
/* A record among the lines of a log. Its keys and events only add to the error in its headline. */
#ifndef TOOL_INPUT_LOG_RECORD_LINES_H
#define TOOL_INPUT_LOG_RECORD_LINES_H

#include "input/log/log_error.h"

/* What "show" prints under a headline. *@is_inside says whether the line before was such. */
bool is_shown_detail(const char *raw, size_t length, bool *is_inside);

/* All of these take a clean line, after its labels. */
bool starts_record_keys(const char *line);
bool is_record_line(const char *line);
/* Adds what the line says to the record's error. */
void read_record_line(const char *line, struct log_error *error);

#endif
