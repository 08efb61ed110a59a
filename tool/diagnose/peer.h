/* SPDX-License-Identifier: GPL-2.0 */
/* What the record of the other end adds to the evidence. */
#ifndef TOOL_DIAGNOSE_PEER_H
#define TOOL_DIAGNOSE_PEER_H

#include "diagnose/evidence.h"

/* The other end of a connection. */
struct peer {
	const struct record *record;
	/* Added to its monotonic times, @offset gives ours, to within @doubt. */
	double offset;
	double doubt;
	bool has_offset;
};

/* Relates the two clocks by the handshake, which both ends saw. */
struct peer peer_of(const struct record *record, const struct record *other);
uint64_t peer_signs(const struct record *record, const struct peer *peer, uint64_t own);

#endif
