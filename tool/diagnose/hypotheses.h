/* SPDX-License-Identifier: GPL-2.0 */
/* From signs to a verdict. */
#ifndef TOOL_DIAGNOSE_HYPOTHESES_H
#define TOOL_DIAGNOSE_HYPOTHESES_H

#include "diagnose/evidence.h"

enum verdict {
	NEVER_REACHED_PEER,
	PEER_WENT_SILENT,
	MTU_BLACK_HOLE,
	PACKET_LOSS,
	LINK_DOWN,
	PEER_CLOSED_FIRST,
	PEER_FAILED_FIRST,
	NO_RECEIVE_POSTED,
	RECEIVE_TOO_SMALL,
	BAD_RKEY,
	BAD_LKEY,
	CQ_OVERRUN,
	NO_LISTENER,
	REFUSED_BY_PEER,
	DEVICE_FAULT,
	UNDETERMINED,
	VERDICTS
};

enum confidence {
	OPEN,
	LIKELY,
	CERTAIN
};

struct verdict_text {
	const char *name;
	const char *summary;
	const char *check; /* a command; it may have @QP, @DEV, @PEER and @IF in it */
	uint64_t doubted_by; /* signs that speak against it */
};

struct rule {
	const char *name;
	uint64_t needs;
	uint64_t forbids;
	enum verdict verdict;
	enum confidence confidence;
	uint64_t candidates; /* for UNDETERMINED: a bit for each verdict */
};

extern const struct verdict_text verdict_texts[VERDICTS];
extern const char probe_check[];
/* The last one fits everything. */
extern const struct rule rules[];

const struct rule *first_rule_that_fits(uint64_t signs);
/* Those of the rule that the signs leave standing. */
uint64_t open_candidates(const struct rule *rule, uint64_t signs);

#endif
