/* SPDX-License-Identifier: GPL-2.0 */
/* What the module's counters say about what it can see, and what it has missed. */
#ifndef TOOL_REPORT_RECORDER_CHECKS_H
#define TOOL_REPORT_RECORDER_CHECKS_H

#include "base/json.h"

/* @text has "path: value" lines. */
void check_recorder(json *checks, const char *text, bool of_this_host);

#endif
