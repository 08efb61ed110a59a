/* SPDX-License-Identifier: GPL-2.0 */
/* A QP's last events. The caller locks. Also compiled for user-space tests. */
#ifndef RDMA_QPERR_RULES_RING_H
#define RDMA_QPERR_RULES_RING_H

#include <linux/types.h>

#define QPERR_MAX_RING_SIZE 256

enum qperr_event_kind {
	QPERR_EV_CREATE,
	QPERR_EV_ADOPT,
	QPERR_EV_MODIFY, /* code: the new state; value: the driver's errno */
	QPERR_EV_DESTROY, /* value: the driver's errno */
	QPERR_EV_ENTERED_ERR,
	QPERR_EV_COMPLETION, /* code: enum ib_wc_status; value: vendor_err */
	QPERR_EV_FLUSH, /* value: how many */
	QPERR_EV_ASYNC, /* code: enum ib_event_type */
	QPERR_EV_PORT, /* code: enum ib_event_type; value: the port, or 0 */
	QPERR_EV_CM, /* code: enum rdma_cm_event_type; value: its status */
	QPERR_EV_CM_CALL, /* code: enum qperr_cm_call; value: its errno */
	QPERR_EV_TERMINATE, /* code: true if we sent it; value: layer, type and code */
	QPERR_EV_SYNDROME, /* code: the raw syndrome */
};

struct qperr_event {
	u64 time;
	s32 value;
	u16 repeats;
	u8 kind;
	u8 code;
};

struct qperr_ring {
	u32 lost;
	u16 size;
	u16 used;
	u16 newest;
	struct qperr_event *events;
};

void qperr_ring_init(struct qperr_ring *ring, struct qperr_event *events, unsigned int size);
bool qperr_ring_newest_is(const struct qperr_ring *ring, u8 kind, u8 code);
void qperr_ring_add(struct qperr_ring *ring, const struct qperr_event *event);
bool qperr_ring_extend_flush(struct qperr_ring *ring, u32 count);
void qperr_ring_copy(const struct qperr_ring *ring, struct qperr_event *out);
void qperr_events_sort(struct qperr_event *events, unsigned int count);

#endif
