/* SPDX-License-Identifier: GPL-2.0 */
/* What a probe of the path shows about a failure. */
#ifndef MODEL_PROBE_EVIDENCE_H
#define MODEL_PROBE_EVIDENCE_H

#include "model/evidence.h"
#include "model/record.h"

struct evidence_set probe_evidence(const struct record *record);

#endif
