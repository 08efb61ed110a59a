/* SPDX-License-Identifier: GPL-2.0 */
/* Several hosts' failures as one story. */
#ifndef TOOL_REPORT_MERGED_H
#define TOOL_REPORT_MERGED_H

#include "diagnose/fleet.h"
#include "report/blame.h"

/* Adds "hosts", "common", "incidents", "connections" and "timeline". */
void put_merged(json *report, const struct fleet *fleet);
void draw_merged(FILE *out, json *report);
/* All of that but the blame and the timeline. */
void draw_merged_summary(FILE *out, json *report);
/* html.c: one page that needs nothing else. The report may have only the blame. */
void draw_page(FILE *out, json *report, const struct inquiry *inquiry,
	       const struct findings *findings);

#endif
