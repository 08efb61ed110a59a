/* SPDX-License-Identifier: GPL-2.0 */
/* Which cause a record keeps, and what a teardown means. Also compiled for user-space tests. */
#ifndef RDMA_QPERR_RULES_CAUSE_H
#define RDMA_QPERR_RULES_CAUSE_H

#include <linux/types.h>

enum qperr_cause_kind {
	QPERR_CAUSE_NONE,
	QPERR_CAUSE_UNKNOWN,
	QPERR_CAUSE_OWNER_RECOVERY, /* status: how long its request had waited, in ms, or 0 */
	QPERR_CAUSE_PEER_DISCONNECT,
	QPERR_CAUSE_COMPLETION, /* code: enum ib_wc_status */
	QPERR_CAUSE_EVENT, /* code: enum ib_event_type */
	QPERR_CAUSE_CM_REJECTED,
	QPERR_CAUSE_CM_UNREACHABLE, /* these two: code is the CM event, status its errno */
	QPERR_CAUSE_CM_CONNECT_ERROR,
	QPERR_CAUSE_DEVICE_RESET,
	QPERR_CAUSE_ADAPTER_REASON,
	QPERR_CAUSE_TERMINATE,
	QPERR_CAUSE_SYNDROME,
	QPERR_CAUSE_MODIFY_REFUSED, /* code: the state that was asked for; status: the errno */
	QPERR_CAUSE_LOGIN_REFUSED, /* status: that of NVMe's Connect command */
	QPERR_CAUSES
};

struct qperr_cause {
	u64 time;
	s32 status;
	u8 kind;
	u8 code;
	bool found; /* @time is when we noticed: the QP failed at or before it */
};

/* What is known at the first step of a QP's teardown. */
struct qperr_teardown_evidence {
	bool in_error; /* the QP is in ERR, and nobody asked for that */
	bool iwarp;
	bool connected;
	bool recovery_stack;
	bool device_leaving;
};

bool qperr_cause_is_replaceable(const struct qperr_cause *cause);
bool qperr_cause_is_connect_failure(const struct qperr_cause *cause);
bool qperr_cause_offer(struct qperr_cause *pinned, const struct qperr_cause *offer);
enum qperr_cause_kind qperr_judge_teardown(const struct qperr_teardown_evidence *teardown);

#endif
