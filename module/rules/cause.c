// SPDX-License-Identifier: GPL-2.0
#include "rules/cause.h"

bool qperr_cause_is_replaceable(const struct qperr_cause *cause)
{
	return cause->kind == QPERR_CAUSE_UNKNOWN || cause->kind == QPERR_CAUSE_OWNER_RECOVERY;
}

bool qperr_cause_is_connect_failure(const struct qperr_cause *cause)
{
	return cause->kind == QPERR_CAUSE_CM_REJECTED ||
	       cause->kind == QPERR_CAUSE_CM_UNREACHABLE ||
	       cause->kind == QPERR_CAUSE_CM_CONNECT_ERROR ||
	       cause->kind == QPERR_CAUSE_MODIFY_REFUSED;
}

static bool replaces(const struct qperr_cause *pinned, const struct qperr_cause *offer)
{
	if (qperr_cause_is_replaceable(offer))
		return false;
	/* A shared queue's error reaches its QPs late, after the failures that it caused. */
	return qperr_cause_is_replaceable(pinned) || offer->time < pinned->time;
}

/* Returns true if @offer is now the pinned cause. The time of failure never moves later. */
bool qperr_cause_offer(struct qperr_cause *pinned, const struct qperr_cause *offer)
{
	struct qperr_cause earlier = *pinned;

	if (earlier.kind != QPERR_CAUSE_NONE && !replaces(&earlier, offer))
		return false;
	*pinned = *offer;
	if (earlier.kind != QPERR_CAUSE_NONE && earlier.time < offer->time) {
		pinned->time = earlier.time;
		pinned->found = earlier.found;
	}
	return true;
}

enum qperr_cause_kind qperr_judge_teardown(const struct qperr_teardown_evidence *teardown)
{
	if (teardown->device_leaving)
		return QPERR_CAUSE_NONE;
	/* An iWARP driver enters ERR by itself at every clean close. */
	if (teardown->in_error && !teardown->iwarp)
		return QPERR_CAUSE_UNKNOWN;
	if (teardown->recovery_stack && teardown->connected)
		return QPERR_CAUSE_OWNER_RECOVERY;
	return QPERR_CAUSE_NONE;
}
