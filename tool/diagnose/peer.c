// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/clock.h"
#include "diagnose/clocks.h"
#include "diagnose/peer.h"
#include "model/record.h"

/* Two ends that connect without a connection manager move to RTR at about one time. */
#define CONNECT_ERROR 2.0
#define WALL_CLOCK_ERROR 0.1
#define UNCHECKED_WALL_CLOCK_ERROR 60.0

static struct clock_offset relate_clocks(const struct observation *ours,
					 const struct observation *theirs)
{
	struct clock_offset by_wall = {}, offset = offset_between(ours, theirs);
	double our_wall, their_wall;

	if (ours->load && ours->load == theirs->load)
		return (struct clock_offset){ .is_known = true };
	if (offset.is_known)
		return offset;
	if (parse_wall_time(ours->wall_time, &our_wall) &&
	    parse_wall_time(theirs->wall_time, &their_wall))
		by_wall = (struct clock_offset){ ours->when.latest - our_wall + their_wall -
							 theirs->when.latest,
						 UNCHECKED_WALL_CLOCK_ERROR, true };
	if (ours->connected < 0 || theirs->connected < 0)
		return by_wall;
	offset = (struct clock_offset){ ours->connected - theirs->connected, CONNECT_ERROR, true };
	by_wall.max_error = WALL_CLOCK_ERROR;
	return by_wall.is_known && fabs(by_wall.seconds - offset.seconds) < CONNECT_ERROR ?
		       by_wall :
		       offset;
}

enum order {
	BEFORE,
	UNORDERED,
	AFTER,
};

/* Of @time, on the peer's clock, and the moment at which things began to go wrong for us. */
static enum order order_of(double time, const struct observation *failure,
			   struct clock_offset offset)
{
	bool retried = has_evidence(failure->evidence, SILENCE);
	double latest = failure->when.latest, lead = retried ? failure->retry_seconds : 0;

	if (is_stall(failure))
		latest = record_seconds(failure->record, KEY_STALLED_MONO);
	time += offset.seconds;
	if (!offset.is_known)
		return UNORDERED;
	if (time - offset.max_error > latest - lead / 4)
		return AFTER;
	/* What happens during our retries, or our owner's wait, may be an effect of the fault. */
	if (has_evidence(failure->evidence, OWNER_GAVE_UP) || (retried && !lead))
		return UNORDERED;
	return time + offset.max_error < latest - lead * 0.6 ? BEFORE : UNORDERED;
}

/* The peer's doing came before what it caused, whatever the clocks say. */
static bool heard_from_peer(const struct observation *failure, const struct observation *peer)
{
	return has_evidence(failure->evidence, PEER_DISCONNECTED) ||
	       (has_any_evidence(failure->evidence, EVIDENCE(RKEY_REFUSED, RECEIVER_REFUSED)) &&
		(is_failure(peer) ||
		 has_evidence(peer->evidence_for_peer, PEER_FAILED_AS_IT_EXITED)));
}

static enum evidence ended_peer_evidence(const struct observation *failure,
					 const struct observation *peer, struct clock_offset offset)
{
	bool was_killed = peer->exit_signal;
	enum order order = order_of(was_killed ? peer->died : peer->when.latest, failure, offset);

	if (heard_from_peer(failure, peer) && !(was_killed && order == AFTER))
		order = BEFORE;
	/* Nothing on the network kills a process that has seen no error. */
	if (was_killed && order != AFTER && !is_stall(peer))
		return PEER_KILLED;
	if (peer->status == QP_UNVERIFIED)
		return PEER_UNVERIFIED;
	if (order == BEFORE || has_evidence(failure->evidence, PEER_DISCONNECTED))
		return PEER_CLOSED_EARLIER;
	return order == AFTER ? PEER_WAS_THERE : NO_EVIDENCE;
}

static bool has_own_fault(const struct observation *qp)
{
	return has_any_evidence(qp->evidence,
				EVIDENCE(DEVICE_FAILED, DEVICE_FAILED_OR_WAS_RESET,
					 FAILED_WITH_DEVICE, DEVICE_WAS_RESET, SOME_KEY_REFUSED,
					 CQ_OVERRAN, CQ_FAILED, SRQ_FAILED, LKEY_REFUSED,
					 BIND_FAILED, BAD_REQUEST, NO_REASON_GIVEN));
}

/* A fault that both ends take part in, and that the peer could name. */
static enum evidence shared_fault(const struct observation *peer)
{
	if (has_any_evidence(peer->cause.evidence, EVIDENCE(RKEY_REFUSED, WE_REFUSED_RKEY)))
		return PEER_SAW_RKEY_REFUSED;
	if (has_evidence(peer->cause.evidence, RECEIVER_NOT_READY))
		return PEER_SAW_NOT_READY;
	return has_evidence(peer->cause.evidence, MESSAGE_TOO_LONG) ? PEER_SAW_TOO_LONG :
								      NO_EVIDENCE;
}

/* rxe gives one status for a packet that it cannot send, and for a receive that is too small. */
static bool spoiled_receive(const struct observation *sender, const struct observation *receiver)
{
	return has_evidence(sender->evidence, RECEIVER_REFUSED) &&
	       has_evidence(receiver->evidence, COULD_NOT_SEND);
}

static void add_failed_peer(struct evidence_set *set, const struct observation *failure,
			    const struct observation *peer, struct clock_offset offset)
{
	bool heard_nothing = has_any_evidence(failure->evidence, EVIDENCE(SILENCE, NO_PROGRESS));
	bool peer_heard_nothing = has_any_evidence(peer->evidence,
						   EVIDENCE(SILENCE, PEER_DISCONNECTED,
							    PORT_WENT_DOWN, ADDRESS_GONE));
	bool came_later = offset.is_known && peer->when.earliest + offset.seconds >
						     failure->when.latest + offset.max_error;
	bool came_first = offset.is_known && peer->when.latest + offset.seconds + offset.max_error <
						     failure->when.latest;

	if (spoiled_receive(failure, peer) || spoiled_receive(peer, failure)) {
		add_evidence(set, RECEIVE_WAS_UNUSABLE);
		return;
	}
	if (came_later && heard_nothing) {
		add_evidence(set, PEER_WAS_THERE);
		return;
	}
	if (!heard_nothing && !has_evidence(failure->evidence, PEER_DISCONNECTED))
		add_evidence(set, shared_fault(peer));
	if (has_evidence(failure->evidence, CATCH_ALL_EVENT) && shared_fault(peer))
		add_evidence(set, shared_fault(peer));
	else if (has_evidence(failure->evidence, PEER_DISCONNECTED) || has_own_fault(peer) ||
		 (has_evidence(failure->evidence, RKEY_REFUSED) && came_first &&
		  has_evidence(peer->evidence, OWNER_GAVE_UP)) ||
		 (heard_nothing && !peer_heard_nothing && (shared_fault(peer) || came_first)))
		add_evidence(set, PEER_FAILED_EARLIER);
	else if (!has_evidence(peer->evidence, FOUND_IN_ERR))
		add_evidence(set, PEER_WAS_THERE);
}

/* The key is the responder's, whichever end this is. */
static bool key_owner_lived_on(const struct observation *failure, const struct observation *peer)
{
	const struct observation *owner = has_evidence(failure->evidence, RKEY_REFUSED) ? peer :
											  failure;

	return is_failure(peer) && !is_crash(owner) &&
	       has_evidence(owner->evidence_for_peer, KEY_OWNER_LIVED_ON);
}

struct evidence_set peer_evidence(const struct observation *failure, const struct observation *peer)
{
	struct clock_offset offset = relate_clocks(failure, peer);
	struct evidence_set set = peer->evidence_for_peer;

	/* A dump says nothing about what happened after it was taken. */
	if (peer->status == QP_LIVE && isfinite(peer->seen) &&
	    order_of(peer->seen, failure, offset) != AFTER && !is_stall(failure))
		return (struct evidence_set){};
	add_evidence(&set, PEER_IS_KNOWN);
	/* If it disconnected first, what it heard was only our answer. */
	if (has_evidence(failure->evidence, PEER_DISCONNECTED))
		remove_evidence(&set, PEER_HEARD_DISCONNECT);
	if (!key_owner_lived_on(failure, peer))
		remove_evidence(&set, KEY_OWNER_LIVED_ON);
	if (peer->status == QP_LIVE)
		add_evidence(&set, PEER_WAS_THERE);
	else if (is_failure(peer) && !is_crash(peer))
		add_failed_peer(&set, failure, peer, offset);
	else
		add_evidence(&set, ended_peer_evidence(failure, peer, offset));
	if (!has_any_evidence(set, EVIDENCE(PEER_KILLED, PEER_CLOSED_EARLIER)))
		remove_evidence(&set, PEER_FAILED_AS_IT_EXITED);
	if (peer->received_nothing && failure->received_nothing &&
	    !has_evidence(failure->evidence, REACHED_PEER))
		add_evidence(&set, NOTHING_ARRIVED);
	return set;
}
