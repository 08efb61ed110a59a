/* SPDX-License-Identifier: GPL-2.0 */
/* All that a record shows, with its cause: its port, its path, its PSNs and any probe. */
#ifndef TOOL_MODEL_HOST_EVIDENCE_H
#define TOOL_MODEL_HOST_EVIDENCE_H

#include "model/evidence.h"
#include "model/record.h"

struct evidence_set host_evidence(const struct record *record, struct evidence_set of_cause);
/* What it would add to a failure of the other end. */
struct evidence_set evidence_for_peer(const struct record *record);

#endif
