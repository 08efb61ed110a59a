// SPDX-License-Identifier: GPL-2.0
#include "base/memory.h"
#include "model/evidence.h"

static const char *const sentences[EVIDENCE_KINDS] = {
	[RETRIES_RAN_OUT] = "a packet went unacknowledged through every retry",
	[OWNER_GAVE_UP] = "RDMA reported nothing, and the owner's own timer ran out",
	[FOUND_IN_ERR] =
		"the QP was found in ERR with no reason, which on hardware is often status 12",
	[NO_PROGRESS] = "the QP had work outstanding and made no progress",
	[PEER_DISCONNECTED] = "the peer disconnected before the failure",
	[REQUEST_UNANSWERED] = "the request to connect got no answer",
	[REPLY_UNANSWERED] = "the peer's request arrived, but it never confirmed our reply",
	[NOBODY_LISTENS] = "the peer answered that nobody listens on that port",
	[REFUSED] = "the connection was rejected",
	[REFUSED_OR_CLOSED_PORT] = "on iWARP, this errno is both a closed port and a refusal",
	[DEVICE_FAILED] = "the adapter reported a fatal fault",
	[DEVICE_FAILED_OR_WAS_RESET] =
		"the driver raised a fatal event, as it also does for a planned firmware reset",
	[FAILED_WITH_DEVICE] =
		"the driver failed the QP and removed the device, as it does when firmware dies",
	[DEVICE_WAS_RESET] = "the device was reset or removed while the connection worked",
	[CATCH_ALL_EVENT] =
		"this driver raises that event for a timeout, and for many other errors",
	[SOME_KEY_REFUSED] = "a key failed its check, and this driver does not say whose",
	[CQ_OVERRAN] = "a completion queue of this QP overran",
	[CQ_FAILED] = "a completion queue of this QP failed, and the driver did not say how",
	[RKEY_REFUSED] = "a READ or WRITE failed the check of its rkey, range or rights",
	[LKEY_REFUSED] = "a work request failed the check of its lkey or range",
	[RECEIVER_NOT_READY] = "a SEND found no receive posted",
	[MESSAGE_TOO_LONG] = "a message did not fit its buffer",
	[RECEIVER_REFUSED] = "the peer received the request, and could not carry it out",
	[BAD_REQUEST] = "the driver could not carry out a work request of this QP",
	[PEER_REPORTED_FAULT] = "the peer's TERMINATE reports a fault of its own",
	[GID_UNUSABLE] = "one end's GID is missing, or the two differ in IP version",
	[OTHER_GID_FITS] = "the peer was not found, and another of our GIDs is in its subnet",
	[NO_ROUTE] = "the kernel has no route to the peer",
	[ADDRESS_UNRESOLVED] = "neither the peer nor a gateway answered ARP or neighbour discovery",
	[MOVE_INVALID] = "the driver or the adapter refused the attributes of the QP's move",
	[LIMIT_REFUSED] = "the call exceeded a limit, and no later call of its kind succeeded",
	[MIXED_LINK_LAYERS] = "the job uses both InfiniBand and RoCE ports",
	[PORT_WENT_DOWN] = "our own port went down first",
	[ADDRESSING_CHANGED] = "a GID, LID or P_Key of our port changed shortly before",
	[REACHED_PEER] = "the connection had worked",
	[NEVER_ACKNOWLEDGED] = "the adapter says that no packet was ever acknowledged",
	[MTU_OVER_INTERFACE] = "the QP's packets are larger than the interface's MTU",
	[NEIGHBOUR_FAILED] = "the peer does not answer ARP or neighbour discovery",
	[SEQUENCE_ERRORS] = "sequence errors rose on a port (counters cover all its QPs)",
	[LINK_CORRUPTS] = "our link's counters show damaged packets",
	[LINK_FLAPS] = "our link went down more than once",
	[CONGESTED] = "our port's counters show heavy pauses or congestion marks",
	[ACK_TIMEOUTS] = "packets on our port were sent again for want of an acknowledgment",
	[NO_RETRIES] = "no packet on our port had to be sent again",
	[PROBE_ANSWERED] =
		"small and full-size pings are answered, which does not clear RoCE's own port",
	[PROBE_UNANSWERED] = "no ping is answered, which a peer that ignores them would also cause",
	[PROBE_LOST_FULL_SIZE] = "small pings are answered, and full-size ones never are",
	[PROBE_LOST_SOME] = "the peer answers pings, but many are lost",
	[PROBE_TOO_LATE] = "the probe came over an hour later, so it describes only its own time",
	[NOTHING_ARRIVED] = "by both records' PSNs, no packet arrived at either end",
	[PEER_WAS_THERE] = "the peer's QP was still there, with no fault of its own",
	[PEER_CLOSED_EARLIER] = "the peer's record shows a clean close before our failure",
	[PEER_UNVERIFIED] = "the peer closed its QP unverified, so it may have failed first",
	[PEER_FAILED_EARLIER] = "the peer's record shows a failure that explains ours",
	[PEER_PORT_WENT_DOWN] = "the peer's port went down",
	[PEER_IGNORES_PING] = "the peer is set to ignore pings",
	[PEER_HEARD_DISCONNECT] = "our disconnect reached the peer, so some packets do pass",
	[PEER_SAW_RKEY_REFUSED] = "the peer's record shows a refused rkey",
	[PEER_SAW_NOT_READY] = "the peer's record shows that no receive was posted",
	[PEER_SAW_TOO_LONG] = "the peer's record shows a message too long for its buffer",
};

const char *evidence_sentence(enum evidence evidence)
{
	return sentences[evidence];
}

void add_all_evidence(struct evidence_set *set, struct evidence_set more)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(set->words); i++)
		set->words[i] |= more.words[i];
}

bool has_all_evidence(struct evidence_set set, const enum evidence *list)
{
	while (has_evidence(set, *list))
		list++;
	return *list == NO_EVIDENCE;
}

bool has_any_evidence(struct evidence_set set, const enum evidence *list)
{
	while (*list != NO_EVIDENCE && !has_evidence(set, *list))
		list++;
	return *list != NO_EVIDENCE;
}
