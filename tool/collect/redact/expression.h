/* SPDX-License-Identifier: GPL-2.0 */
/* Regular expressions that are compiled at their first use, and kept. */
#ifndef TOOL_COLLECT_REDACT_EXPRESSION_H
#define TOOL_COLLECT_REDACT_EXPRESSION_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdbool.h>

struct expression {
	const char *source;
	pcre2_code *code;
	pcre2_match_data *match; /* of the last search */
};

/* Returns what pcre2_match() does. */
int search(struct expression *expression, const char *text, size_t length, size_t from);
bool matches(struct expression *expression, const char *text);

#endif
