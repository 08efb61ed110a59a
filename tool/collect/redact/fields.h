/* SPDX-License-Identifier: GPL-2.0 */
/* Redacts records and the manifest, by what each key is. */
#ifndef TOOL_COLLECT_REDACT_FIELDS_H
#define TOOL_COLLECT_REDACT_FIELDS_H

#include "collect/redact/prose.h"

void redact_field_line(struct redactor *redactor, const char *line, enum layout layout,
		       struct text *out);

#endif
