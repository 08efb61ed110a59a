/* SPDX-License-Identifier: GPL-2.0 */
/* A QP's last events. The caller locks. Also compiled for user-space tests. */
#ifndef RDMA_QPERR_RULES_RING_H
#define RDMA_QPERR_RULES_RING_H

#include <linux/limits.h>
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
	QPERR_EV_ADAPTER_REASON, /* value: the raw code */
	QPERR_EV_DEVICE_REMOVED,
	QPERR_EV_STALL, /* code: true at its end */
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
void qperr_ring_add(struct qperr_ring *ring, const struct qperr_event *event);
void qperr_ring_copy(const struct qperr_ring *ring, struct qperr_event *out);
void qperr_events_sort(struct qperr_event *events, unsigned int count);

static inline bool qperr_ring_newest_is(const struct qperr_ring *ring, u8 kind, u8 code)
{
	const struct qperr_event *newest = &ring->events[ring->newest];

	return ring->used && newest->kind == kind && newest->code == code;
}

static inline struct qperr_event *qperr_ring_advance(struct qperr_ring *ring)
{
	if (++ring->newest == ring->size)
		ring->newest = 0;
	if (ring->used < ring->size)
		ring->used++;
	else if (ring->lost < U32_MAX)
		ring->lost++;
	return &ring->events[ring->newest];
}

/* A run of flushes takes one entry, whose value is their sum. Inline, for a storm has many. */
static inline void qperr_ring_add_flushes(struct qperr_ring *ring, u64 time, s32 count)
{
	struct qperr_event flush = { .time = time, .value = count, .kind = QPERR_EV_FLUSH };
	struct qperr_event *newest = &ring->events[ring->newest];

	if (qperr_ring_newest_is(ring, QPERR_EV_FLUSH, 0) && count <= S32_MAX - newest->value)
		newest->value += count;
	else
		*qperr_ring_advance(ring) = flush;
}

#endif
