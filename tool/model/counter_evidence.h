/* SPDX-License-Identifier: GPL-2.0 */
/* What the rise of a port's counters around a QP's trouble says. They cover all of its QPs. */
#ifndef TOOL_MODEL_COUNTER_EVIDENCE_H
#define TOOL_MODEL_COUNTER_EVIDENCE_H

#include "model/evidence.h"
#include "model/record.h"

struct evidence_set counter_evidence(const struct record *record);

#endif
