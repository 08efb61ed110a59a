/* SPDX-License-Identifier: GPL-2.0 */
/* A failure's verdict, with its evidence and the next step. */
#ifndef TOOL_DIAGNOSE_DIAGNOSIS_H
#define TOOL_DIAGNOSE_DIAGNOSIS_H

#include "base/json.h"
#include "diagnose/hypotheses.h"
#include "diagnose/peer.h"

struct diagnosis {
	const struct record *record;
	const struct rule *rule;
	uint64_t signs;
};

/* @peer may be NULL. */
struct diagnosis diagnose(const struct record *record, const struct peer *peer);
const char *verdict_name(const struct diagnosis *diagnosis);
/* "verdict", "confidence" and "rule". */
void put_verdict(json *object, const struct diagnosis *diagnosis);
/* Those, and "diagnosis" with the reasons. */
void put_diagnosis(json *object, const struct diagnosis *diagnosis);
void draw_diagnosis(FILE *out, json *object);

#endif
