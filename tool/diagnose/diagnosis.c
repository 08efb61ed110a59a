// SPDX-License-Identifier: GPL-2.0
#include "diagnose/diagnosis.h"
#include "diagnose/peer.h"

static bool holds(const struct condition *condition, struct evidence_set evidence)
{
	return has_all_evidence(evidence, condition->all_of) &&
	       !has_any_evidence(evidence, condition->none_of);
}

/* One rule needs nothing, so there is always a verdict. */
struct diagnosis diagnose(const struct observation *failure, const struct observation *peer)
{
	struct diagnosis diagnosis = { .failure = failure, .evidence = failure->evidence };
	const struct hypothesis *hypothesis;
	const struct rule *rule;

	/* The rules explain failures, and a stall's events are not timed from its start. */
	if (is_stall(failure)) {
		diagnosis.evidence = (struct evidence_set){};
		add_evidence(&diagnosis.evidence, NO_PROGRESS);
	} else if (peer) {
		add_all_evidence(&diagnosis.evidence, peer_evidence(failure, peer));
	}
	for (hypothesis = hypotheses; hypothesis < hypotheses + HYPOTHESES; hypothesis++) {
		for (rule = hypothesis->rules; rule && rule->name; rule++) {
			if ((diagnosis.rule && diagnosis.rule->precedence <= rule->precedence) ||
			    !holds(&rule->needs, diagnosis.evidence))
				continue;
			diagnosis.verdict = hypothesis;
			diagnosis.rule = rule;
		}
	}
	return diagnosis;
}

static bool is_ruled_out(const struct hypothesis *hypothesis, struct evidence_set evidence)
{
	const struct condition *condition = hypothesis->ruled_out_by;

	for (; condition && condition->all_of[0] != NO_EVIDENCE; condition++) {
		if (holds(condition, evidence))
			return true;
	}
	return false;
}

static bool can_probe(const struct diagnosis *diagnosis)
{
	return is_failure(diagnosis->failure) && !diagnosis->failure->is_infiniband &&
	       !has_any_evidence(diagnosis->evidence,
				 EVIDENCE(PROBE_ANSWERED, PROBE_UNANSWERED, PROBE_LOST_FULL_SIZE,
					  PROBE_LOST_SOME, PROBE_TOO_LATE));
}

static const char *settling_check(const struct diagnosis *diagnosis,
				  const struct hypothesis *hypothesis)
{
	if (hypothesis->settled_by == SETTLED_BY_PROBE && can_probe(diagnosis))
		return probe_check;
	if (hypothesis->settled_by == SETTLED_BY_PEER_RECORD &&
	    !has_evidence(diagnosis->evidence, PEER_WAS_THERE))
		return merge_check;
	return hypothesis->check;
}

size_t find_candidates(const struct diagnosis *diagnosis,
		       struct candidate candidates[CANDIDATE_LIST_SIZE])
{
	const struct hypothesis *hypothesis;
	const enum hypothesis_id *id;
	size_t count = 0;

	for (id = diagnosis->rule->candidates; *id != HYP_NONE; id++) {
		hypothesis = &hypotheses[*id];
		if (is_ruled_out(hypothesis, diagnosis->evidence))
			continue;
		candidates[count].hypothesis = hypothesis;
		candidates[count++].check = settling_check(diagnosis, hypothesis);
	}
	return count;
}

/* A probe is cheapest, and then the peer's record. Either can settle several candidates. */
const char *next_check(const struct diagnosis *diagnosis)
{
	struct candidate candidates[CANDIDATE_LIST_SIZE];
	size_t i, count = find_candidates(diagnosis, candidates);
	const char *check = count ? candidates[0].check : diagnosis->verdict->check;

	for (i = 0; i < count; i++) {
		if (candidates[i].check == probe_check)
			return probe_check;
		if (candidates[i].check == merge_check &&
		    candidates[i].hypothesis->settled_by == SETTLED_BY_PEER_RECORD)
			check = merge_check;
	}
	return check;
}

bool speaks_against(const struct diagnosis *diagnosis, enum evidence evidence)
{
	struct evidence_set alone = {};

	add_evidence(&alone, evidence);
	return has_any_evidence(alone, diagnosis->verdict->doubted_by);
}
