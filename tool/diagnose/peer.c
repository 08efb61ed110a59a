// SPDX-License-Identifier: GPL-2.0
#include "diagnose/clocks.h"
#include "diagnose/peer.h"

static double lifetime(const struct observation *qp)
{
	return qp->when.latest - qp->created;
}

static enum evidence closed_peer_evidence(const struct observation *failure,
					  const struct observation *peer)
{
	struct clock_offset offset = offset_between(failure, peer);
	double earlier = seconds_earlier(failure, peer, offset);

	if (has_evidence(failure->evidence, PEER_DISCONNECTED))
		return PEER_CLOSED_EARLIER;
	if (!offset.is_known)
		return lifetime(peer) > lifetime(failure) - failure->retry_seconds ?
			       PEER_WAS_THERE :
			       NO_EVIDENCE;
	if (earlier < offset.max_error)
		return PEER_WAS_THERE;
	/* A close during our retries, or before a mere finding, may be an effect. */
	if (has_exact_time(failure) && failure->retry_seconds &&
	    earlier - offset.max_error > failure->retry_seconds * 0.75)
		return PEER_CLOSED_EARLIER;
	return NO_EVIDENCE;
}

static bool has_own_fault(const struct observation *qp)
{
	return has_any_evidence(qp->evidence,
				EVIDENCE(PORT_WENT_DOWN, DEVICE_FAILED, DEVICE_FAILED_OR_WAS_RESET,
					 FAILED_WITH_DEVICE, DEVICE_WAS_RESET, SOME_KEY_REFUSED,
					 CQ_OVERRAN, CQ_FAILED, LKEY_REFUSED, BAD_REQUEST));
}

/* A fault that both ends take part in, and that the peer could name. */
static enum evidence shared_fault(const struct observation *peer)
{
	if (has_evidence(peer->cause.evidence, RKEY_REFUSED))
		return PEER_SAW_RKEY_REFUSED;
	if (has_evidence(peer->cause.evidence, RECEIVER_NOT_READY))
		return PEER_SAW_NOT_READY;
	return has_evidence(peer->cause.evidence, MESSAGE_TOO_LONG) ? PEER_SAW_TOO_LONG :
								      NO_EVIDENCE;
}

static void add_failed_peer(struct evidence_set *set, const struct observation *failure,
			    const struct observation *peer)
{
	struct clock_offset offset = offset_between(failure, peer);
	double earlier = seconds_earlier(failure, peer, offset);
	bool can_order = offset.is_known && has_exact_time(peer);
	bool heard_nothing = has_evidence(failure->evidence, SILENCE);
	bool explains_silence;

	if (can_order && earlier < -offset.max_error && heard_nothing) {
		add_evidence(set, PEER_WAS_THERE);
		return;
	}
	add_evidence(set, shared_fault(peer));
	explains_silence = !has_any_evidence(peer->cause.evidence,
					     EVIDENCE(SILENCE, PEER_DISCONNECTED)) &&
			   (shared_fault(peer) != NO_EVIDENCE ||
			    (can_order && has_exact_time(failure) && earlier > offset.max_error));
	if (has_evidence(failure->evidence, PEER_DISCONNECTED) || has_own_fault(peer) ||
	    (heard_nothing && explains_silence))
		add_evidence(set, PEER_FAILED_EARLIER);
	else if (has_any_evidence(peer->cause.evidence,
				  EVIDENCE(RETRIES_RAN_OUT, OWNER_GAVE_UP, PEER_DISCONNECTED)))
		add_evidence(set, PEER_WAS_THERE);
}

struct evidence_set peer_evidence(const struct observation *failure, const struct observation *peer)
{
	struct evidence_set set = peer->evidence_for_peer;

	/* If it disconnected first, what it heard was only our answer. */
	if (has_evidence(failure->evidence, PEER_DISCONNECTED))
		remove_evidence(&set, PEER_HEARD_DISCONNECT);
	if (peer->status == QP_FAILED)
		add_failed_peer(&set, failure, peer);
	else if (peer->status == QP_CLOSED)
		add_evidence(&set, closed_peer_evidence(failure, peer));
	else if (peer->status == QP_UNVERIFIED)
		add_evidence(&set, PEER_UNVERIFIED);
	else
		add_evidence(&set, PEER_WAS_THERE);
	if (peer->received_nothing && failure->received_nothing &&
	    !has_evidence(failure->evidence, REACHED_PEER))
		add_evidence(&set, NOTHING_ARRIVED);
	return set;
}
