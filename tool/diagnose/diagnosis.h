/* SPDX-License-Identifier: GPL-2.0 */
/* A failure's verdict, what else it could be, and the next step. */
#ifndef TOOL_DIAGNOSE_DIAGNOSIS_H
#define TOOL_DIAGNOSE_DIAGNOSIS_H

#include "diagnose/hypotheses.h"
#include "model/observation.h"

struct diagnosis {
	const struct observation *failure;
	const struct hypothesis *verdict;
	struct evidence_set evidence;
	enum confidence confidence;
	enum evidence decisive; /* what gave the best hypothesis the most points */
};

struct candidate {
	const struct hypothesis *hypothesis;
	int points;
};

/* @peer, the other end, may be NULL. */
struct diagnosis diagnose(const struct observation *failure, const struct observation *peer);

/* Those that the evidence leaves standing, best first. Returns how many. */
size_t find_candidates(const struct diagnosis *diagnosis, struct candidate candidates[HYPOTHESES]);

/* Commands, with their placeholders: what would confirm one, and what separates the best two. */
const char *check_of(const struct diagnosis *diagnosis, const struct hypothesis *hypothesis);
const char *next_check(const struct diagnosis *diagnosis);

/* Whether it speaks for the answer (1), against it (-1), or has no bearing on it. */
int side_taken_by(const struct diagnosis *diagnosis, enum evidence evidence);

#endif
