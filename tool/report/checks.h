/* SPDX-License-Identifier: GPL-2.0 */
/* A list of things that were checked, as "doctor" and "drill" print it. */
#ifndef TOOL_REPORT_CHECKS_H
#define TOOL_REPORT_CHECKS_H

#include "base/json.h"

enum outcome {
	FINE,
	NOTEWORTHY,
	WORRYING,
	BROKEN
};

PRINTF(4)
void add_check(json *checks, const char *name, enum outcome outcome, const char *format, ...);
/* Prints and frees them. Returns the exit status: 1 if any is BROKEN. */
int print_checks(json *checks);

#endif
