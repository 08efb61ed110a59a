// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "collect/redact/expression.h"
#include "collect/redact/names.h"
#include "collect/redact/prose.h"
#include "collect/redact/rules.h"

/* One expression has all the rules of a layout. Each marks its matches with its index. */
static struct expression *expression_for(enum layout layout)
{
	static struct expression expressions[32];
	struct expression *expression = &expressions[ffs(layout) - 1];
	AUTO_TEXT struct text source = {};
	size_t i;

	for (i = 0; !expression->source && redaction_rules[i].hide; i++) {
		if (redaction_rules[i].layouts & layout)
			text_join(&source, "|", "(?:%s)(*:%zu)", redaction_rules[i].pattern, i);
	}
	expression->source = expression->source ?: intern(source.data);
	return expression;
}

/* Returns where it ended. */
static const char *copy_between(struct redactor *redactor, const char *at, const char *start,
				const char *end, enum layout layout, struct text *out)
{
	if (!(layout & (IN_OWN_WORDS | IN_FILE_NAME)))
		return replace_names(redactor, at, start, end, out);
	text_append(out, at, start - at);
	return start;
}

void redact_prose(struct redactor *redactor, const char *line, enum layout layout, struct text *out)
{
	struct expression *rules = expression_for(layout);
	size_t length = strlen(line);
	const char *at = line;
	int status;

	while ((status = search(rules, line, length, at - line)) >= 0) {
		const PCRE2_SIZE *span = pcre2_get_ovector_pointer(rules->match);
		size_t rule = strtoul((const char *)pcre2_get_mark(rules->match), NULL, 10);
		const char *start = line + span[0], *end = line + span[1];
		AUTO_FREE char *piece = copy_bytes(start, end - start);

		/* A name that runs into the piece takes all of it along. */
		at = copy_between(redactor, at, start, end, layout, out);
		if (at == start)
			redaction_rules[rule].hide(redactor, piece, out);
		at = at > end ? at : end;
	}
	if (status == PCRE2_ERROR_NOMATCH)
		copy_between(redactor, at, line + length, line + length, layout, out);
	else
		text_add(out, WITHHELD);
}
