/* SPDX-License-Identifier: GPL-2.0 */
/* The facts that speak for or against a hypothesis, and sets of them. */
#ifndef TOOL_MODEL_EVIDENCE_H
#define TOOL_MODEL_EVIDENCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum evidence {
	NO_EVIDENCE, /* ends a list, and is in no set */

	/* How it failed */
	RETRIES_RAN_OUT,
	OWNER_GAVE_UP,
	FOUND_IN_ERR,
	SILENCE, /* any of those three, or a catch-all event */
	NO_PROGRESS, /* it has not failed, but stalled */
	PEER_DISCONNECTED,
	REQUEST_UNANSWERED,
	REPLY_UNANSWERED,
	NOBODY_LISTENS,
	REFUSED,
	REFUSED_OR_CLOSED_PORT,
	DEVICE_FAILED,
	DEVICE_FAILED_OR_WAS_RESET,
	FAILED_WITH_DEVICE,
	DEVICE_WAS_RESET,
	CATCH_ALL_EVENT,
	SOME_KEY_REFUSED,
	CQ_OVERRAN,
	CQ_FAILED,
	RKEY_REFUSED,
	LKEY_REFUSED,
	RECEIVER_NOT_READY,
	MESSAGE_TOO_LONG,
	RECEIVER_REFUSED,
	BAD_REQUEST,
	PEER_REPORTED_FAULT,

	/* Before there was a connection */
	GID_UNUSABLE,
	OTHER_GID_FITS,
	NO_ROUTE,
	ADDRESS_UNRESOLVED,
	MOVE_INVALID,
	LIMIT_REFUSED,
	MIXED_LINK_LAYERS,

	/* What this host knows besides */
	PORT_WENT_DOWN,
	ADDRESSING_CHANGED,
	REACHED_PEER,
	NEVER_ACKNOWLEDGED,
	MTU_OVER_INTERFACE,
	NEIGHBOUR_FAILED,
	SEQUENCE_ERRORS,
	LINK_CORRUPTS,
	LINK_FLAPS,
	CONGESTED,
	ACK_TIMEOUTS,
	NO_RETRIES,

	PROBE_ANSWERED,
	PROBE_UNANSWERED,
	PROBE_LOST_FULL_SIZE,
	PROBE_LOST_SOME,
	PROBE_TOO_LATE,

	/* From the peer's record */
	NOTHING_ARRIVED,
	PEER_WAS_THERE,
	PEER_CLOSED_EARLIER,
	PEER_UNVERIFIED,
	PEER_FAILED_EARLIER,
	PEER_PORT_WENT_DOWN,
	PEER_IGNORES_PING,
	PEER_HEARD_DISCONNECT,
	PEER_SAW_RKEY_REFUSED,
	PEER_SAW_NOT_READY,
	PEER_SAW_TOO_LONG,
	EVIDENCE_KINDS
};

/* Zeroed, it is empty. It grows with the enum. */
struct evidence_set {
	uint64_t words[(EVIDENCE_KINDS + 63) / 64];
};

static inline bool has_evidence(struct evidence_set set, enum evidence evidence)
{
	return set.words[evidence / 64] >> evidence % 64 & 1;
}

static inline void add_evidence(struct evidence_set *set, enum evidence evidence)
{
	if (evidence != NO_EVIDENCE)
		set->words[evidence / 64] |= 1ULL << evidence % 64;
}

static inline void remove_evidence(struct evidence_set *set, enum evidence evidence)
{
	set->words[evidence / 64] &= ~(1ULL << evidence % 64);
}

void add_all_evidence(struct evidence_set *set, struct evidence_set more);
/* @list ends with NO_EVIDENCE. */
bool has_all_evidence(struct evidence_set set, const enum evidence *list);
bool has_any_evidence(struct evidence_set set, const enum evidence *list);
#define EVIDENCE(...) ((const enum evidence[]){ __VA_ARGS__, NO_EVIDENCE })

/* NULL for evidence that only sums up other evidence. */
const char *evidence_sentence(enum evidence evidence);

#endif
