/* SPDX-License-Identifier: GPL-2.0 */
/* Calls that a limit refused. The module keeps them as events, and here they become records. */
#ifndef TOOL_MODEL_REFUSAL_H
#define TOOL_MODEL_REFUSAL_H

#include "model/record.h"

/* Appends one for each such line of an events file, even if a later call succeeded. */
void refusals_parse(struct records *refusals, const char *events);
/* A limit is shown to be the cause, and no later call of its kind succeeded. */
bool refusal_stands(const struct record *refusal);
/* What to change, for a refused call or a refused move. Adds nothing for any other record. */
void describe_remedy(struct text *text, const struct record *record);

#endif
