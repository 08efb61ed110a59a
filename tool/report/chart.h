/* SPDX-License-Identifier: GPL-2.0 */
/* Who complained of whom, and when, as a drawing for a web page. */
#ifndef TOOL_REPORT_CHART_H
#define TOOL_REPORT_CHART_H

#include <stdio.h>

#include "diagnose/blame/suspects.h"

void draw_chart(FILE *out, const struct inquiry *inquiry, const struct finding *finding);
/* @text may be NULL. */
void write_escaped(FILE *out, const char *text);

#endif
