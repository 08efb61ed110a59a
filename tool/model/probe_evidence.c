// SPDX-License-Identifier: GPL-2.0
#include "model/probe_evidence.h"

/* A fault that is still there is likely the same one. A path that works may have mended. */
#define FAULT_HOLDS_SECONDS 3600
#define HEALTH_HOLDS_SECONDS 30
#define NEARLY_ALL 0.85

/* -1 if none was sent. */
static double share_of(const struct record *record, enum key answered, enum key sent)
{
	int64_t count = record_number(record, sent);

	return count > 0 ? (double)record_number(record, answered) / (double)count : -1;
}

static enum evidence ping_evidence(double small, double full, double rdma)
{
	if (small < 0)
		return NO_EVIDENCE;
	if (small >= NEARLY_ALL && !full)
		return PROBE_LOST_FULL_SIZE;
	if (small >= NEARLY_ALL && full >= NEARLY_ALL)
		return PROBE_ANSWERED;
	/* Where RDMA loses nothing, it is the peer that limits or ignores pings. */
	if (rdma >= NEARLY_ALL)
		return small >= 0.5 && !full ? PROBE_LOST_FULL_SIZE : NO_EVIDENCE;
	if (!small && !full)
		return PROBE_UNANSWERED;
	if (!rdma)
		return ONLY_SOME_PINGS_PASS;
	/* Few small answers and no large one fit heavy loss, and loss on top of a black hole. */
	return full || rdma > 0 ? PROBE_LOST_SOME : NO_EVIDENCE;
}

struct evidence_set probe_evidence(const struct record *record)
{
	double small = share_of(record, KEY_PROBE_SMALL, KEY_PROBE_SENT);
	double full = share_of(record, KEY_PROBE_FULL, KEY_PROBE_SENT);
	double rdma = share_of(record, KEY_PROBE_RDMA_ANSWERED, KEY_PROBE_RDMA_SENT);
	double delay = record_seconds(record, KEY_PROBE_DELAY);
	struct evidence_set set = {};

	if (small < 0 && rdma < 0)
		return set;
	add_evidence(&set, PROBED);
	if (delay > FAULT_HOLDS_SECONDS)
		return set;
	add_evidence(&set, ping_evidence(small, full, rdma));
	if (!rdma)
		add_evidence(&set, RDMA_UNANSWERED);
	else if (rdma > 0)
		add_evidence(&set, rdma >= NEARLY_ALL ? RDMA_ANSWERED : RDMA_LOST_SOME);
	if (!rdma && small >= NEARLY_ALL)
		add_evidence(&set, ONLY_PINGS_PASS);
	if (delay > HEALTH_HOLDS_SECONDS || !rdma)
		remove_evidence(&set, PROBE_ANSWERED);
	if (delay > HEALTH_HOLDS_SECONDS)
		remove_evidence(&set, RDMA_ANSWERED);
	return set;
}
