/* SPDX-License-Identifier: GPL-2.0 */
/* What happened to our own port and address, in the time that bears on a failure. */
#ifndef MODEL_PORT_EVIDENCE_H
#define MODEL_PORT_EVIDENCE_H

#include "model/evidence.h"
#include "model/record.h"

bool port_stayed_down(const struct record *record);

/* Each gives at most one piece. @of_cause is what the failure's cause shows. */
enum evidence port_evidence(const struct record *record, struct evidence_set of_cause);
enum evidence address_evidence(const struct record *record, struct evidence_set of_cause);

#endif
