/* SPDX-License-Identifier: GPL-2.0 */
/* A failure's verdict, what else it could be, and the next step. */
#ifndef TOOL_DIAGNOSE_DIAGNOSIS_H
#define TOOL_DIAGNOSE_DIAGNOSIS_H

#include "diagnose/hypotheses.h"
#include "model/observation.h"

struct diagnosis {
	const struct observation *failure;
	const struct hypothesis *verdict;
	const struct rule *rule;
	struct evidence_set evidence;
};

struct candidate {
	const struct hypothesis *hypothesis;
	const char *check; /* the command that would show whether it is right */
};

/* @peer, the other end, may be NULL. */
struct diagnosis diagnose(const struct observation *failure, const struct observation *peer);
/* For an open verdict, those that the evidence leaves standing. Returns how many. */
size_t find_candidates(const struct diagnosis *diagnosis,
		       struct candidate candidates[CANDIDATE_LIST_SIZE]);
/* The command to run next, with its placeholders. */
const char *next_check(const struct diagnosis *diagnosis);
bool speaks_against(const struct diagnosis *diagnosis, enum evidence evidence);

#endif
