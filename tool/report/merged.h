/* SPDX-License-Identifier: GPL-2.0 */
/* Several hosts' failures as one story. */
#ifndef TOOL_REPORT_MERGED_H
#define TOOL_REPORT_MERGED_H

#include "base/json.h"
#include "diagnose/fleet.h"

/* "hosts", "common", "incidents", "connections" and "timeline". */
json *merged_report(const struct fleet *fleet);
void draw_merged(FILE *out, json *report);
/* All of that but the timeline. */
void draw_merged_summary(FILE *out, json *report);
/* html.c: one page that needs nothing else. */
void draw_merged_html(FILE *out, json *report);

#endif
