/* SPDX-License-Identifier: GPL-2.0 */
/* Why a QP failed, as its reporter says. */
#ifndef TOOL_MODEL_CAUSES_H
#define TOOL_MODEL_CAUSES_H

#include "model/evidence.h"

struct record;

enum cause_kind {
	CAUSE_NONE, /* nothing failed */
	CAUSE_OTHER, /* a message with no code, or a cause that is newer than this program */
	CAUSE_UNKNOWN, /* the QP was in ERR, and nothing says why */
	CAUSE_COMPLETION, /* code: the status */
	CAUSE_EVENT, /* code: the asynchronous event */
	CAUSE_SYNDROME, /* code: the adapter's syndrome */
	CAUSE_ADAPTER_CODE, /* code: the adapter's own reason, in its driver's list */
	CAUSE_DEVICE_RESET,
	CAUSE_TERMINATE, /* code: see terminate_code() */
	CAUSE_CM_REJECTED, /* code: the reason, or on iWARP a negative errno */
	CAUSE_CM_UNREACHABLE,
	CAUSE_CM_CONNECT_ERROR,
	CAUSE_CM_EVENT, /* code: another event of the connection manager */
	CAUSE_PEER_DISCONNECT,
	CAUSE_OWNER_RECOVERY,
	CAUSE_LOGIN_REFUSED, /* the ULP connected, and its peer refused to serve it */
	CAUSE_MOVE_REFUSED, /* code: the errno */
	CAUSE_CALL_REFUSED, /* code: the errno; there is no QP */
};

/* Of a reject or a TERMINATE. */
enum direction {
	DIRECTION_UNKNOWN,
	DIRECTION_SENT,
	DIRECTION_RECEIVED,
};

struct cause {
	enum cause_kind kind;
	enum direction direction;
	int64_t code; /* -1 if there is none */
	const char *name; /* as a record has it, such as "wc_retry_exc_err"; interned */
	struct evidence_set evidence; /* what the cause shows by itself */
	bool from_shared_queue; /* a CQ or SRQ failed, and took its QPs with it */
};

/* The three numbers as the message's header packs them. */
static inline int64_t terminate_code(uint8_t layer, uint8_t type, uint8_t code)
{
	return (layer & 0xf) << 12 | (type & 0xf) << 8 | code;
}

/* Every name that the module gives a cause. Ends with NULL. */
extern const char *const cause_names[];

struct cause cause_of_record(const struct record *record);
/* What a completion status shows by itself. */
enum evidence evidence_of_status(int64_t status);
/* Whether the connection was never made. */
bool is_connect_failure(const struct cause *cause);

#endif
