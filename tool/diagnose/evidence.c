// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "base/memory.h"
#include "decode/cm.h"
#include "decode/status.h"
#include "diagnose/evidence.h"
#include "model/facts.h"

#define PSN_MASK 0xffffff
#define ROCE_V2_OVERHEAD 60
/* How long an owner's own timers can take to notice a dead link. */
#define NOTICE_SECONDS 120
/* A driver may fail its QPs just before it reports the port. */
#define PORT_EVENT_DELAY 1.0

const char *const sign_sentences[SIGNS] = {
	[RETRIES_RAN_OUT] = "a packet went unacknowledged through every retry",
	[OWNER_GAVE_UP] = "RDMA reported nothing, and the owner's own timer ran out",
	[FOUND_IN_ERR] =
		"the QP was found in ERR with no reason, which on hardware is often status 12",
	[PEER_DISCONNECTED] = "the peer disconnected before the failure",
	[REQUEST_UNANSWERED] = "the request to connect got no answer",
	[REPLY_UNANSWERED] = "the peer's request arrived, but it never confirmed our reply",
	[NOBODY_LISTENS] = "the peer answered that nobody listens on that port",
	[REFUSED] = "the connection was rejected",
	[REFUSED_OR_CLOSED_PORT] = "on iWARP, this errno is both a closed port and a refusal",
	[DEVICE_FAILED] = "the adapter reported a fatal fault",
	[CQ_OVERRAN] = "a completion queue of this QP overran",
	[CQ_FAILED] = "a completion queue of this QP failed, and the driver did not say how",
	[RKEY_REFUSED] = "a READ or WRITE failed the check of its rkey, range or rights",
	[LKEY_REFUSED] = "a work request failed the check of its lkey or range",
	[RECEIVER_NOT_READY] = "a SEND found no receive posted",
	[MESSAGE_TOO_LONG] = "a message did not fit its buffer",
	[RECEIVER_REFUSED] = "the peer received the request, and could not carry it out",
	[BAD_REQUEST] = "the driver could not carry out a work request of this QP",
	[PEER_REPORTED_FAULT] = "the peer's TERMINATE reports a fault of its own",
	[PORT_WENT_DOWN] = "our own port went down first",
	[ADDRESSING_CHANGED] = "a GID, LID or P_Key of our port changed shortly before",
	[REACHED_PEER] = "the connection had worked",
	[NEVER_ACKNOWLEDGED] = "the adapter says that no packet was ever acknowledged",
	[MTU_OVER_INTERFACE] = "the QP's packets are larger than the interface's MTU",
	[NEIGHBOUR_FAILED] = "the peer does not answer ARP or neighbour discovery",
	[SEQUENCE_ERRORS] = "sequence errors rose on a port (counters cover all its QPs)",
	[PROBE_ANSWERED] =
		"small and full-size pings are answered, which does not clear RoCE's own port",
	[PROBE_UNANSWERED] = "no ping is answered, which a peer that ignores them would also cause",
	[PROBE_LOST_FULL_SIZE] = "small pings are answered, and full-size ones never are",
	[PROBE_LOST_SOME] = "the peer answers pings, but many are lost",
	[NOTHING_ARRIVED] = "by both records' PSNs, no packet arrived at either end",
	[PEER_WAS_THERE] = "the peer's QP was still there, with no fault of its own",
	[PEER_CLOSED_EARLIER] = "the peer's record shows a clean close before our failure",
	[PEER_FAILED_EARLIER] = "the peer's record shows a failure that explains ours",
	[PEER_PORT_WENT_DOWN] = "the peer's port went down",
	[PEER_IGNORES_PING] = "the peer is set to ignore pings",
	[PEER_HEARD_DISCONNECT] = "our disconnect reached the peer, so some packets do pass",
	[PEER_SAW_RKEY_REFUSED] = "the peer's record shows a refused rkey",
	[PEER_SAW_NOT_READY] = "the peer's record shows that no receive was posted",
	[PEER_SAW_TOO_LONG] = "the peer's record shows a message too long for its buffer",
};

static uint64_t status_signs(int status)
{
	static const uint64_t signs[WC_STATUSES] = {
		[WC_LOC_LEN] = IS(MESSAGE_TOO_LONG),
		[WC_LOC_QP_OP] = IS(BAD_REQUEST),
		[WC_LOC_PROT] = IS(LKEY_REFUSED),
		[WC_LOC_ACCESS] = IS(RKEY_REFUSED),
		[WC_REM_INV_REQ] = IS(RECEIVER_REFUSED),
		[WC_REM_ACCESS] = IS(RKEY_REFUSED),
		[WC_REM_OP] = IS(RECEIVER_REFUSED),
		[WC_RETRY_EXC] = IS(RETRIES_RAN_OUT) | IS(SILENCE),
		[WC_RNR_RETRY_EXC] = IS(RECEIVER_NOT_READY),
		[WC_FATAL] = IS(DEVICE_FAILED),
	};

	return status > 0 && status < WC_STATUSES ? signs[status] : 0;
}

static uint64_t terminate_signs(const struct record *record)
{
	int64_t layer = record_number(record, "terminate_layer");
	int64_t type = record_number(record, "terminate_type");
	int64_t code = record_number(record, "terminate_code");
	bool sent = record_is(record, "terminate", "sent");

	if (layer > 1 || (layer == 0 && type > 1))
		return 0;
	if (type == 0)
		return sent ? status_signs(status_of(record)) ?: IS(BAD_REQUEST) :
			      IS(PEER_REPORTED_FAULT);
	if (type == 1)
		return IS(RKEY_REFUSED);
	if (code == 5 || (code == 2 && sent && status_of(record) == WC_LOC_LEN))
		return IS(MESSAGE_TOO_LONG);
	/* siw sends "no buffer" for a small one too, and only its own end can tell. */
	if (code == 2)
		return sent ? IS(RECEIVER_NOT_READY) : IS(RECEIVER_REFUSED);
	return 0;
}

static uint64_t reject_signs(const struct record *record)
{
	int64_t reason = record_number(record, "reject_reason");

	if (record_is(record, "reject", "sent"))
		return IS(REFUSED);
	if (reason == REJECT_TIMEOUT)
		return IS(REPLY_UNANSWERED);
	if (reason == REJECT_NO_LISTENER)
		return IS(NOBODY_LISTENS);
	if (record_number(record, "reject_errno") != ECONNREFUSED)
		return IS(REFUSED);
	/* When the call itself is refused, it was TCP that refused. */
	return record_event(record, "connect refused", 0) ? IS(NOBODY_LISTENS) :
							    IS(REFUSED_OR_CLOSED_PORT);
}

uint64_t failure_signs(const struct record *record)
{
	const char *cause = record_get(record, "cause");

	if (!cause)
		return 0;
	if (equals(cause, "event_device_fatal"))
		return IS(DEVICE_FAILED);
	if (equals(cause, "event_cq_err"))
		return record_is(record, "failed_queue_fault", "overrun") ? IS(CQ_OVERRAN) :
									    IS(CQ_FAILED);
	if (equals(cause, "cm_rejected"))
		return reject_signs(record);
	if (equals(cause, "cm_unreachable"))
		return record_is(record, "role", "server") ? IS(REPLY_UNANSWERED) :
							     IS(REQUEST_UNANSWERED);
	if (equals(cause, "peer_disconnect"))
		return IS(PEER_DISCONNECTED);
	if (equals(cause, "owner_recovery"))
		return IS(OWNER_GAVE_UP) | IS(SILENCE);
	if (record_get(record, "terminate"))
		return terminate_signs(record);
	if (status_signs(status_of(record)))
		return status_signs(status_of(record));
	if (equals(cause, "event_qp_access_err"))
		return IS(RKEY_REFUSED);
	if (equals(cause, "unknown") && record_get(record, "found_at"))
		return IS(FOUND_IN_ERR) | IS(SILENCE);
	return 0;
}

const struct ring_event *port_loss(const struct record *record)
{
	bool driver_did_it = record_is(record, "cause", "unknown");
	const struct ring_event *down, *up;

	down = record_event(record, "port_err", driver_did_it ? PORT_EVENT_DELAY : 0);
	up = record_event(record, "port_active", 0);
	/* A link that was back for the whole retry budget is not to blame. */
	if (down && up && up > down && event_offset(up) < -(retry_budget(record) ?: NOTICE_SECONDS))
		return NULL;
	return down;
}

bool psn_moved(const struct record *record)
{
	return record_get(record, "rq_psn") && record_get(record, "end_rq_psn") &&
	       record_number(record, "rq_psn") != record_number(record, "end_rq_psn");
}

/* What the adapter holds before the first acknowledgment is not documented, so allow for both. */
static uint64_t acknowledgment_signs(const struct record *record)
{
	int64_t first = record_number(record, "sq_psn");
	int64_t last = record_number(record, "last_acked_psn");

	if (first < 0 || last < 0 || last == first || (!last && first != 1))
		return 0;
	return last == ((first - 1) & PSN_MASK) ? IS(NEVER_ACKNOWLEDGED) : IS(REACHED_PEER);
}

bool has_sequence_errors(const struct record *record)
{
	static const char *const counters[] = {
		"seq_err", "out_of_seq", "oos_drop", "Sequence Error", "Out of order",
	};
	const char *rises = record_get(record, "counter_rises");
	size_t i;

	for (i = 0; rises && i < ARRAY_SIZE(counters); i++) {
		if (strstr(rises, counters[i]))
			return true;
	}
	return false;
}

static bool is_recent(const struct ring_event *event)
{
	return event && event_offset(event) > -NOTICE_SECONDS;
}

static uint64_t host_signs(const struct record *record)
{
	int64_t interface_mtu = record_number(record, "interface_mtu");
	const struct ring_event *disconnected = record_event(record, "cm_disconnected", 0);
	uint64_t signs = acknowledgment_signs(record);

	if (record_get(record, "established_at") || psn_moved(record))
		signs = IS(REACHED_PEER);
	if (port_loss(record))
		signs |= IS(PORT_WENT_DOWN);
	if (is_recent(record_event(record, "gid_change", 0)) ||
	    is_recent(record_event(record, "lid_change", 0)) ||
	    is_recent(record_event(record, "pkey_change", 0)))
		signs |= IS(ADDRESSING_CHANGED);
	if (interface_mtu > 0 && record_number(record, "mtu") > interface_mtu - ROCE_V2_OVERHEAD &&
	    record_is(record, "gid_type", "roce_v2"))
		signs |= IS(MTU_OVER_INTERFACE);
	if (record_is(record, "neighbour", "failed"))
		signs |= IS(NEIGHBOUR_FAILED);
	if (has_sequence_errors(record))
		signs |= IS(SEQUENCE_ERRORS);
	if (disconnected && equals(disconnected->what, "cm_disconnected") &&
	    !record_event(record, "disconnect", event_offset(disconnected)))
		signs |= IS(PEER_DISCONNECTED);
	return signs;
}

static uint64_t probe_signs(const struct record *record)
{
	double sent = (double)record_number(record, "probe_sent");
	double small = (double)record_number(record, "probe_small") / sent;
	double full = (double)record_number(record, "probe_full") / sent;

	if (sent <= 0)
		return 0;
	if (!small && !full)
		return IS(PROBE_UNANSWERED);
	if (small >= 0.9 && !full)
		return IS(PROBE_LOST_FULL_SIZE);
	if (small >= 0.9 && full >= 0.9)
		return IS(PROBE_ANSWERED);
	/* Few small answers and no large one fit heavy loss, and loss on top of a black hole. */
	return full ? IS(PROBE_LOST_SOME) : 0;
}

uint64_t own_signs(const struct record *record)
{
	return failure_signs(record) | host_signs(record) | probe_signs(record);
}
