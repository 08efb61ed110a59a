/* SPDX-License-Identifier: GPL-2.0 */
/* What a failed QP's record, and its peer's, show. Each finding is a bit, with a sentence. */
#ifndef TOOL_DIAGNOSE_EVIDENCE_H
#define TOOL_DIAGNOSE_EVIDENCE_H

#include "model/record.h"

enum sign {
	/* How it failed */
	RETRIES_RAN_OUT,
	OWNER_GAVE_UP,
	FOUND_IN_ERR,
	SILENCE, /* any of those three */
	PEER_DISCONNECTED,
	REQUEST_UNANSWERED,
	REPLY_UNANSWERED,
	NOBODY_LISTENS,
	REFUSED,
	REFUSED_OR_CLOSED_PORT,
	DEVICE_FAILED,
	CQ_OVERRAN,
	CQ_FAILED,
	RKEY_REFUSED,
	LKEY_REFUSED,
	RECEIVER_NOT_READY,
	MESSAGE_TOO_LONG,
	RECEIVER_REFUSED,
	BAD_REQUEST,
	PEER_REPORTED_FAULT,

	/* What this host knows besides */
	PORT_WENT_DOWN,
	ADDRESSING_CHANGED,
	REACHED_PEER,
	NEVER_ACKNOWLEDGED,
	MTU_OVER_INTERFACE,
	NEIGHBOUR_FAILED,
	SEQUENCE_ERRORS,

	PROBE_ANSWERED,
	PROBE_UNANSWERED,
	PROBE_LOST_FULL_SIZE,
	PROBE_LOST_SOME,

	/* From the peer's record */
	NOTHING_ARRIVED,
	PEER_WAS_THERE,
	PEER_CLOSED_EARLIER,
	PEER_FAILED_EARLIER,
	PEER_PORT_WENT_DOWN,
	PEER_IGNORES_PING,
	PEER_HEARD_DISCONNECT,
	PEER_SAW_RKEY_REFUSED,
	PEER_SAW_NOT_READY,
	PEER_SAW_TOO_LONG,
	SIGNS
};

#define IS(sign) (1ULL << (sign))

extern const char *const sign_sentences[SIGNS];

/* The signs of how it failed, which need no look at anything else. */
uint64_t failure_signs(const struct record *record);
/* Those, and all else that its own host knows. */
uint64_t own_signs(const struct record *record);
/* The port event that PORT_WENT_DOWN rests on, or NULL. */
const struct ring_event *port_loss(const struct record *record);
bool psn_moved(const struct record *record);
bool has_sequence_errors(const struct record *record);

#endif
