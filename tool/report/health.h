/* SPDX-License-Identifier: GPL-2.0 */
/* The answer of a health check. */
#ifndef TOOL_REPORT_HEALTH_H
#define TOOL_REPORT_HEALTH_H

#include "diagnose/health.h"
#include "report/print.h"

/* "healthy" is null if it cannot tell. */
json *health_report(const struct health *health);
/* One line, which is safe in a shell's quotes of either kind. */
void draw_health(FILE *out, json *report);

#endif
