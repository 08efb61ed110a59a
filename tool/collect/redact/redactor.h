/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of one dump while it is redacted. */
#ifndef TOOL_COLLECT_REDACT_REDACTOR_H
#define TOOL_COLLECT_REDACT_REDACTOR_H

#include "base/map.h"
#include "collect/redact/key.h"

#define WITHHELD "(withheld)"
#define STAND_IN_DIGITS 12

struct redactor {
	const struct redact_key *key;
	bool is_learning; /* the first pass, whose output is thrown away */
	struct map names; /* a tree of their words; see names.c */
	struct map spared; /* identifiers that are the kernel's, whatever names they contain */
	struct map numbers; /* addresses and GUIDs, in hex without leading zeros */
	struct map versions; /* those that look like IPv4 addresses */
	struct text owner; /* of the record that is being read */
};

/* Appends to @out what may be shown of @value. While learning, it also remembers @value. */
typedef void hider(struct redactor *redactor, const char *value, struct text *out);

static inline void redactor_free(struct redactor *redactor)
{
	map_free(&redactor->names);
	map_free(&redactor->spared);
	map_free(&redactor->numbers);
	map_free(&redactor->versions);
	text_free(&redactor->owner);
}

#endif
