/* SPDX-License-Identifier: GPL-2.0 */
/* Which assumptions about an adapter held, as "drill" prints it. */
#ifndef TOOL_REPORT_FINDINGS_H
#define TOOL_REPORT_FINDINGS_H

#include "base/json.h"
#include "host/drill/assumptions.h"

/* As print_checks(). JSON has @findings as more checks, and text as a table of their own. */
int print_checks_and_findings(json *checks, const struct findings *findings);

#endif
