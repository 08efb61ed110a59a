/* SPDX-License-Identifier: GPL-2.0 */
/* Failures that share a cause, as one entry each. */
#ifndef TOOL_REPORT_INCIDENTS_H
#define TOOL_REPORT_INCIDENTS_H

#include "base/json.h"
#include "diagnose/fleet.h"

/* An array, oldest first. */
json *incidents_report(const struct fleet *fleet);
/* Only those whose verdict fits the shell @pattern, which may be NULL. */
json *incidents_with_verdict(const struct fleet *fleet, const char *pattern);
void draw_incidents(FILE *out, json *incidents);

/* put_qp(), with the host and the verdict. */
json *end_row(const struct end *end);
/* "HOST DEV/QPN OWNER" of such a row. */
char *end_name(json *row);

#endif
