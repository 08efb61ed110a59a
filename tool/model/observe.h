/* SPDX-License-Identifier: GPL-2.0 */
/* From a record to an observation. */
#ifndef TOOL_MODEL_OBSERVE_H
#define TOOL_MODEL_OBSERVE_H

#include "model/observation.h"
#include "model/record.h"

/* The result points to @record, but needs nothing of it. @host is interned, or NULL. */
struct observation observe_record(struct record *record, const char *host);
/* After keys were added to its record. */
void observe_again(struct observation *qp);
/* Adds what only an @older report of the same QP knows. */
void observation_inherit(struct observation *qp, const struct observation *older);

#endif
