// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/error.h"
#include "collect/redact/expression.h"

int search(struct expression *expression, const char *text, size_t length, size_t from)
{
	PCRE2_SIZE offset;
	int err;

	if (!expression->code) {
		expression->code = pcre2_compile((PCRE2_SPTR)expression->source,
						 PCRE2_ZERO_TERMINATED, 0, &err, &offset, NULL);
		expression->match = pcre2_match_data_create(1, NULL);
		if (!expression->code || !expression->match)
			out_of_memory();
		pcre2_jit_compile(expression->code, PCRE2_JIT_COMPLETE);
	}
	return pcre2_match(expression->code, (PCRE2_SPTR)text, length, from, PCRE2_NOTEMPTY,
			   expression->match, NULL);
}

bool matches(struct expression *expression, const char *text)
{
	return search(expression, text, strlen(text), 0) >= 0;
}
