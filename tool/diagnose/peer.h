/* SPDX-License-Identifier: GPL-2.0 */
/* What the other end of a connection adds to the evidence of a failure. */
#ifndef TOOL_DIAGNOSE_PEER_H
#define TOOL_DIAGNOSE_PEER_H

#include "model/observation.h"

struct evidence_set peer_evidence(const struct observation *failure,
				  const struct observation *peer);

#endif
