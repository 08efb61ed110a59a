/* SPDX-License-Identifier: GPL-2.0 */
/* How to tell what a piece of a line is: by what stands around it, or by its own shape. */
#ifndef TOOL_COLLECT_REDACT_RULES_H
#define TOOL_COLLECT_REDACT_RULES_H

#include "collect/redact/redactor.h"

struct rule {
	unsigned int layouts;
	hider *hide;
	/*
	 * The piece begins at \K. No other rule sees what comes before that, so it must hold no
	 * address. For linear time, a run after which the match can still fail needs a bound or an
	 * anchor.
	 */
	const char *pattern;
};

/* The match that begins first wins, and then the earlier rule. It ends with an empty row. */
extern const struct rule redaction_rules[];

#endif
