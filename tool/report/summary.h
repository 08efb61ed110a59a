/* SPDX-License-Identifier: GPL-2.0 */
/* What is said about a dump: the summary in it, and the message that it was saved. */
#ifndef TOOL_REPORT_SUMMARY_H
#define TOOL_REPORT_SUMMARY_H

#include "base/json.h"
#include "input/source.h"

/* Takes the source's observations. */
void draw_dump_summary(FILE *out, struct source *source, const char *taken_at);
json *saved_dump_report(const char *path, size_t bytes);
void draw_saved_dump(FILE *out, json *report);

#endif
