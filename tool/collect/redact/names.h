/* SPDX-License-Identifier: GPL-2.0 */
/* The names that a dump holds, and finding them again in free text. */
#ifndef TOOL_COLLECT_REDACT_NAMES_H
#define TOOL_COLLECT_REDACT_NAMES_H

#include "collect/redact/redactor.h"

/* Also learns each word of @name, since a log may have only a part of it. */
void learn_name(struct redactor *redactor, const char *name, const char *stand_in);
/* The identifiers in @text are the kernel's own, and will not be taken for names. */
void spare_identifiers(struct redactor *redactor, const char *text);
/*
 * Copies from @at to @stop, with stand-ins for names. Returns where it ended, which is past
 * @stop if a name runs over it, or begins there and runs past @rival_end.
 */
const char *replace_names(struct redactor *redactor, const char *at, const char *stop,
			  const char *rival_end, struct text *out);
/* For text that stays, but for the names in it. */
hider hide_known_names;

#endif
