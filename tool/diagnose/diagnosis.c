// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "diagnose/diagnosis.h"
#include "diagnose/peer.h"

/* A hypothesis that leads by this many points is likely. One this far behind is not listed. */
#define CLEAR_LEAD 4
#define OUT_OF_THE_RUNNING 14

static int points_in(const struct weight *weight, enum evidence evidence)
{
	while (weight && weight->evidence && weight->evidence != evidence)
		weight++;
	return weight ? weight->points : 0;
}

static const struct weight *best_symptom(const struct hypothesis *hypothesis,
					 struct evidence_set evidence)
{
	const struct weight *symptom, *best = NULL;

	for (symptom = hypothesis->explains; symptom && symptom->evidence; symptom++) {
		if (has_evidence(evidence, symptom->evidence) &&
		    (!best || symptom->points > best->points))
			best = symptom;
	}
	return best;
}

/* It stands only with more than 0. */
static int points_of(const struct hypothesis *hypothesis, struct evidence_set evidence)
{
	const struct weight *weight = best_symptom(hypothesis, evidence);
	int points;

	if (!weight)
		return 0;
	points = weight->points;
	for (weight = hypothesis->weighs; weight && weight->evidence; weight++)
		points += has_evidence(evidence, weight->evidence) ? weight->points : 0;
	return points;
}

static bool is_proved(const struct hypothesis *hypothesis, struct evidence_set evidence)
{
	return hypothesis->proof.all_of[0] &&
	       has_all_evidence(evidence, hypothesis->proof.all_of) &&
	       !has_any_evidence(evidence, hypothesis->proof.none_of);
}

size_t find_candidates(const struct diagnosis *diagnosis, struct candidate candidates[HYPOTHESES])
{
	const struct hypothesis *hypothesis;
	size_t at, count = 0;
	int points;

	for (hypothesis = hypotheses; hypothesis < hypotheses + HYPOTHESES; hypothesis++) {
		points = points_of(hypothesis, diagnosis->evidence);
		if (points <= 0)
			continue;
		for (at = count++; at && candidates[at - 1].points < points; at--)
			candidates[at] = candidates[at - 1];
		candidates[at] = (struct candidate){ hypothesis, points };
	}
	while (count && candidates[0].points - candidates[count - 1].points >= OUT_OF_THE_RUNNING)
		count--;
	return count && is_proved(candidates[0].hypothesis, diagnosis->evidence) ? 1 : count;
}

static enum evidence heaviest_for(const struct hypothesis *hypothesis, struct evidence_set evidence)
{
	const struct weight *weight, *heaviest = best_symptom(hypothesis, evidence);

	for (weight = hypothesis->weighs; weight && weight->evidence; weight++) {
		if (has_evidence(evidence, weight->evidence) && weight->points > heaviest->points)
			heaviest = weight;
	}
	return heaviest->evidence;
}

struct diagnosis diagnose(const struct observation *failure, const struct observation *peer)
{
	struct diagnosis diagnosis = { failure, &hypotheses[HYP_UNDETERMINED], failure->evidence };
	struct candidate candidates[HYPOTHESES];
	size_t count;

	add_all_evidence(&diagnosis.evidence, failure->pooled);
	if (peer && (is_failure(failure) || is_stall(failure)))
		add_all_evidence(&diagnosis.evidence, peer_evidence(failure, peer));
	if (has_evidence(diagnosis.evidence, PEER_IGNORES_PING))
		remove_evidence(&diagnosis.evidence, PROBE_UNANSWERED);
	if (has_evidence(diagnosis.evidence, REACHED_PEER))
		remove_evidence(&diagnosis.evidence, NEVER_ACKNOWLEDGED);
	if (has_evidence(diagnosis.evidence, SENDS_WAITING))
		remove_evidence(&diagnosis.evidence, ALL_ACKNOWLEDGED);
	count = find_candidates(&diagnosis, candidates);
	if (!count)
		return diagnosis;
	diagnosis.decisive = heaviest_for(candidates[0].hypothesis, diagnosis.evidence);
	if (is_proved(candidates[0].hypothesis, diagnosis.evidence))
		diagnosis.confidence = CERTAIN;
	else if (candidates[0].points - (count > 1 ? candidates[1].points : 0) >= CLEAR_LEAD)
		diagnosis.confidence = LIKELY;
	if (diagnosis.confidence != OPEN)
		diagnosis.verdict = candidates[0].hypothesis;
	return diagnosis;
}

const char *check_of(const struct diagnosis *diagnosis, const struct hypothesis *hypothesis)
{
	return diagnosis->failure->is_infiniband && hypothesis->check_on_infiniband ?
		       hypothesis->check_on_infiniband :
		       hypothesis->check;
}

/* Whether some evidence from @first to @last would move one of the two clearly past the other. */
static bool would_separate(const struct candidate *two, enum evidence first, enum evidence last)
{
	for (; first <= last; first++) {
		if (abs(points_in(two[0].hypothesis->weighs, first) -
			points_in(two[1].hypothesis->weighs, first)) >= CLEAR_LEAD)
			return true;
	}
	return false;
}

static bool can_probe(const struct diagnosis *diagnosis)
{
	const struct observation *failure = diagnosis->failure;

	/* InfiniBand needs the addresses of IPoIB, which only the connection manager gives us. */
	return !has_evidence(diagnosis->evidence, PROBED) && failure->peer.address &&
	       has_any_evidence(diagnosis->evidence,
				EVIDENCE(SILENCE, NO_PROGRESS, COULD_NOT_SEND, REQUEST_UNANSWERED,
					 REPLY_UNANSWERED)) &&
	       (!failure->is_infiniband || failure->peer.service_port >= 0);
}

/* A probe is cheapest, and then the peer's record. */
const char *next_check(const struct diagnosis *diagnosis)
{
	struct candidate candidates[HYPOTHESES];
	size_t count = find_candidates(diagnosis, candidates);

	if (!count)
		return diagnosis->verdict->check;
	if (count > 1 && diagnosis->confidence == OPEN) {
		if (can_probe(diagnosis) && would_separate(candidates, PROBED, PEER_IS_KNOWN - 1))
			return probe_check;
		if (!has_evidence(diagnosis->evidence, PEER_IS_KNOWN) &&
		    would_separate(candidates, PEER_IS_KNOWN, EVIDENCE_KINDS - 1))
			return merge_check;
		if (can_probe(diagnosis))
			return probe_check;
	}
	return check_of(diagnosis, candidates[0].hypothesis);
}

int side_taken_by(const struct diagnosis *diagnosis, enum evidence evidence)
{
	struct candidate candidates[HYPOTHESES];
	size_t i, count = find_candidates(diagnosis, candidates);
	const struct hypothesis *hypothesis;
	int points;

	/* The symptoms come first in the enum. */
	if (evidence < OF_PROCESS)
		return 1;
	if (diagnosis->confidence != OPEN)
		count = 1;
	for (i = 0; i < count; i++) {
		points = points_in(candidates[i].hypothesis->weighs, evidence);
		if (points)
			return points > 0 || diagnosis->confidence == OPEN ? 1 : -1;
	}
	/* It also bears on an open question if it has ruled an answer out. */
	for (hypothesis = hypotheses; hypothesis < hypotheses + HYPOTHESES; hypothesis++) {
		if (diagnosis->confidence == OPEN &&
		    best_symptom(hypothesis, diagnosis->evidence) &&
		    points_in(hypothesis->weighs, evidence) == RULES_OUT)
			return 1;
	}
	return 0;
}
