// SPDX-License-Identifier: GPL-2.0
#include "diagnose/hypotheses.h"

#define MERGE "rdma-qperr dump -o here.tar.gz  # and on @PEER; then: rdma-qperr merge *.tar.gz"
#define PATH_FAULTS (IS(PEER_WENT_SILENT) | IS(MTU_BLACK_HOLE) | IS(PACKET_LOSS))
#define PEER_FIRST (IS(PEER_CLOSED_FIRST) | IS(PEER_FAILED_FIRST))

const struct verdict_text verdict_texts[VERDICTS] = {
	[NEVER_REACHED_PEER] = { "never_reached_peer",
				 "nothing ever got through: check the address, GID, VLAN, P_Key "
				 "and firewall",
				 "ip route get @PEER; ibv_devinfo -v -d @DEV | grep GID; nft list "
				 "ruleset",
				 IS(REACHED_PEER) | IS(PROBE_ANSWERED) },
	[PEER_WENT_SILENT] = { "peer_went_silent", "it worked, and then nothing came back",
			       "traceroute -n @PEER",
			       IS(PROBE_ANSWERED) | IS(SEQUENCE_ERRORS) |
				       IS(PEER_HEARD_DISCONNECT) },
	[MTU_BLACK_HOLE] = { "mtu_black_hole", "small packets pass, and full-size ones do not",
			     "tracepath -n @PEER; ip link show @IF", IS(PROBE_ANSWERED) },
	[PACKET_LOSS] = { "packet_loss", "the peer answers, but packets are lost",
			  "ethtool -S @IF | grep -iE 'discard|drop|crc|pause'; dcb pfc show dev "
			  "@IF",
			  IS(PROBE_ANSWERED) },
	[LINK_DOWN] = { "link_down", "our own port went down first",
			"rdma link show @DEV; ethtool @IF" },
	[PEER_CLOSED_FIRST] = { "peer_closed_first", "the other end closed its QP first",
				"ssh @PEER journalctl -n 50", IS(PEER_WAS_THERE) },
	[PEER_FAILED_FIRST] = { "peer_failed_first",
				"the other end failed first, and this one is its victim",
				"ssh @PEER rdma-qperr list", IS(PEER_WAS_THERE) },
	[NO_RECEIVE_POSTED] = { "no_receive_posted", "the receiver had no buffer posted",
				"ssh @PEER rdma statistic show link" },
	[RECEIVE_TOO_SMALL] = { "receive_too_small",
				"the receiver's buffer is smaller than the message", MERGE },
	[BAD_RKEY] = { "bad_rkey",
		       "a READ or WRITE used a stale or wrong rkey, or went outside its region",
		       "ssh @PEER rdma resource show mr" },
	[BAD_LKEY] = { "bad_lkey",
		       "a work request used a stale or wrong lkey, or went outside its region",
		       "rdma resource show mr dev @DEV; dmesg | grep -iE 'DMAR|AMD-Vi'" },
	[CQ_OVERRUN] = { "cq_overrun", "a completion queue was too small, or was not polled",
			 "rdma resource show cq dev @DEV" },
	[NO_LISTENER] = { "no_listener", "nobody listens on the peer's port",
			  "ssh @PEER rdma resource show cm_id" },
	[REFUSED_BY_PEER] = { "refused_by_peer", "the listening end refused the connection",
			      "ssh @PEER journalctl -n 50" },
	[DEVICE_FAULT] = { "device_fault", "the adapter or its firmware failed",
			   "devlink health; dmesg | rdma-qperr explain" },
	[UNDETERMINED] = { "undetermined", "the evidence fits several causes", MERGE },
};

const char probe_check[] = "rdma-qperr probe @QP";

/* In order: the first rule that has all it needs, and nothing it forbids, decides. */
/* clang-format off */
const struct rule rules[] = {
	/* name			needs, forbids, verdict, confidence or candidates */
	{ "device_fatal",	IS(DEVICE_FAILED), 0, DEVICE_FAULT, CERTAIN },
	{ "cq_overrun",		IS(CQ_OVERRAN), 0, CQ_OVERRUN, CERTAIN },
	{ "cq_error",		IS(CQ_FAILED), 0, UNDETERMINED, OPEN,
				IS(CQ_OVERRUN) | IS(DEVICE_FAULT) },
	{ "no_listener",	IS(NOBODY_LISTENS), 0, NO_LISTENER, CERTAIN },
	{ "refused",		IS(REFUSED), 0, REFUSED_BY_PEER, CERTAIN },
	{ "iwarp_refused",	IS(REFUSED_OR_CLOSED_PORT), 0, UNDETERMINED, OPEN,
				IS(NO_LISTENER) | IS(REFUSED_BY_PEER) },
	{ "rkey",		IS(RKEY_REFUSED), 0, BAD_RKEY, CERTAIN },
	{ "lkey",		IS(LKEY_REFUSED), 0, BAD_LKEY, LIKELY },
	{ "not_ready",		IS(RECEIVER_NOT_READY), 0, NO_RECEIVE_POSTED, CERTAIN },
	{ "too_long",		IS(MESSAGE_TOO_LONG), 0, RECEIVE_TOO_SMALL, LIKELY },
	{ "bad_request",	IS(BAD_REQUEST), 0, UNDETERMINED, OPEN,
				IS(BAD_LKEY) | IS(RECEIVE_TOO_SMALL) | IS(DEVICE_FAULT) },

	/* One fault that both ends take part in, named by the end that can tell. */
	{ "peer_saw_rkey",	IS(PEER_SAW_RKEY_REFUSED), IS(SILENCE) | IS(PEER_DISCONNECTED),
				BAD_RKEY, CERTAIN },
	{ "peer_saw_not_ready",	IS(RECEIVER_REFUSED) | IS(PEER_SAW_NOT_READY), 0,
				NO_RECEIVE_POSTED, CERTAIN },
	{ "peer_saw_too_long",	IS(RECEIVER_REFUSED) | IS(PEER_SAW_TOO_LONG), 0,
				RECEIVE_TOO_SMALL, CERTAIN },
	{ "receiver_refused",	IS(RECEIVER_REFUSED), 0, UNDETERMINED, OPEN,
				IS(RECEIVE_TOO_SMALL) | IS(NO_RECEIVE_POSTED) |
				IS(PEER_FAILED_FIRST) },

	{ "port_down",		IS(PORT_WENT_DOWN), IS(PEER_DISCONNECTED), LINK_DOWN, CERTAIN },
	{ "peer_reported",	IS(PEER_REPORTED_FAULT), 0, PEER_FAILED_FIRST, CERTAIN },
	{ "peer_failed",	IS(PEER_FAILED_EARLIER), 0, PEER_FAILED_FIRST, LIKELY },
	{ "peer_closed",	IS(PEER_CLOSED_EARLIER), 0, PEER_CLOSED_FIRST, LIKELY },
	{ "peer_disconnected",	IS(PEER_DISCONNECTED), 0, UNDETERMINED, OPEN, PEER_FIRST },
	{ "request_unanswered",	IS(REQUEST_UNANSWERED), IS(PROBE_LOST_SOME),
				NEVER_REACHED_PEER, LIKELY },

	/* Status 12 and its kin, which one end's record alone cannot tell apart. */
	{ "mtu_of_interface",	IS(SILENCE) | IS(MTU_OVER_INTERFACE), IS(PROBE_UNANSWERED),
				MTU_BLACK_HOLE, LIKELY },
	{ "mtu_by_probe",	IS(SILENCE) | IS(PROBE_LOST_FULL_SIZE), 0, MTU_BLACK_HOLE, LIKELY },
	{ "loss_by_probe",	IS(PROBE_LOST_SOME), 0, PACKET_LOSS, LIKELY },
	{ "never_acknowledged",	IS(SILENCE) | IS(NEVER_ACKNOWLEDGED) | IS(PROBE_UNANSWERED),
				IS(REACHED_PEER), NEVER_REACHED_PEER, LIKELY },
	{ "nothing_arrived",	IS(SILENCE) | IS(NOTHING_ARRIVED) | IS(PROBE_UNANSWERED),
				IS(PEER_IGNORES_PING) | IS(SEQUENCE_ERRORS),
				NEVER_REACHED_PEER, LIKELY },
	{ "only_pings_arrive",	IS(SILENCE) | IS(NOTHING_ARRIVED) | IS(PEER_WAS_THERE) |
				IS(PROBE_ANSWERED), IS(SEQUENCE_ERRORS),
				NEVER_REACHED_PEER, LIKELY },
	{ "peer_port_down",	IS(SILENCE) | IS(REACHED_PEER) | IS(PEER_PORT_WENT_DOWN), 0,
				PEER_WENT_SILENT, LIKELY },
	{ "neighbour_gone",	IS(SILENCE) | IS(REACHED_PEER) | IS(NEIGHBOUR_FAILED) |
				IS(PROBE_UNANSWERED), 0, PEER_WENT_SILENT, LIKELY },
	{ "path_dead",		IS(SILENCE) | IS(REACHED_PEER) | IS(PEER_WAS_THERE) |
				IS(PROBE_UNANSWERED),
				IS(PEER_IGNORES_PING) | IS(SEQUENCE_ERRORS) |
				IS(PEER_HEARD_DISCONNECT), PEER_WENT_SILENT, LIKELY },
	{ "silence",		IS(SILENCE), 0, UNDETERMINED, OPEN,
				IS(NEVER_REACHED_PEER) | PATH_FAULTS | PEER_FIRST },
	{ "reply_unanswered",	IS(REPLY_UNANSWERED), 0, UNDETERMINED, OPEN,
				IS(NEVER_REACHED_PEER) | IS(PACKET_LOSS) | IS(PEER_CLOSED_FIRST) },
	{ "no_reason",		0, 0, UNDETERMINED, OPEN,
				IS(BAD_RKEY) | IS(BAD_LKEY) | IS(PEER_FAILED_FIRST) |
				IS(DEVICE_FAULT) },
};

/* clang-format on */

const struct rule *first_rule_that_fits(uint64_t signs)
{
	const struct rule *rule = rules;

	while ((signs & rule->needs) != rule->needs || signs & rule->forbids)
		rule++;
	return rule;
}

uint64_t open_candidates(const struct rule *rule, uint64_t signs)
{
	uint64_t candidates = rule->candidates;

	if (signs & IS(REACHED_PEER))
		candidates &= ~IS(NEVER_REACHED_PEER);
	if (signs & (IS(NOTHING_ARRIVED) | IS(NEVER_ACKNOWLEDGED)) && !(signs & IS(REACHED_PEER)))
		candidates &= ~IS(PEER_WENT_SILENT);
	if (signs & IS(PEER_WAS_THERE) && signs & IS(SILENCE) && candidates & PATH_FAULTS)
		candidates &= ~PEER_FIRST;
	return candidates;
}
