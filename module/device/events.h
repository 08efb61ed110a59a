/* SPDX-License-Identifier: GPL-2.0 */
/* A device's own history: port events, connections that failed without a QP, refused calls. */
#ifndef RDMA_QPERR_DEVICE_EVENTS_H
#define RDMA_QPERR_DEVICE_EVENTS_H

#include <linux/spinlock.h>

#include "base/facts.h"
#include "base/refusal.h"

#define QPERR_EVENTS_RING_SIZE 64

enum qperr_device_event_kind {
	QPERR_DEV_EV_ADDED,
	QPERR_DEV_EV_REMOVED,
	QPERR_DEV_EV_RENAMED, /* who.name: the old name */
	QPERR_DEV_EV_ASYNC, /* code: enum ib_event_type */
	QPERR_DEV_EV_QUEUE_ERROR, /* of a CQ that no known QP uses; status: its number */
	QPERR_DEV_EV_CM_EVENT, /* code: enum rdma_cm_event_type */
	QPERR_DEV_EV_REJECT_SENT,
	QPERR_DEV_EV_CREATE_QP_REFUSED,
	QPERR_DEV_EV_CREATE_CQ_REFUSED,
	QPERR_DEV_EV_REG_MR_REFUSED,
	QPERR_DEV_EV_CGROUP_REFUSED,
};

/* One ring each, so that nothing pushes out what ranks above it. */
enum {
	QPERR_EVENTS_DEVICE,
	QPERR_EVENTS_KERNEL,
	QPERR_EVENTS_USER,
	QPERR_EVENTS_REFUSALS, /* refusals.c adds to this one */
	QPERR_EVENTS_RINGS
};

struct qperr_device_event {
	u64 time;
	u64 last_repeat;
	s64 wall_offset;
	struct qperr_owner who;
	union {
		struct {
			struct qperr_address local;
			struct qperr_address peer;
			struct qperr_reject reject;
		};
		struct qperr_refusal refusal;
	};
	s32 status;
	u32 repeats;
	u8 kind;
	u8 code;
	u8 port;
	bool fold_ended;
};

struct qperr_device_events {
	raw_spinlock_t lock;
	struct {
		unsigned int used;
		struct qperr_device_event entries[QPERR_EVENTS_RING_SIZE];
	} rings[QPERR_EVENTS_RINGS];
};

#define QPERR_EVENTS_MAX_ENTRIES (QPERR_EVENTS_RINGS * QPERR_EVENTS_RING_SIZE)

struct qperr_device;

/* Connections that failed before they had a device. */
extern struct qperr_device_events qperr_deviceless_events;

void qperr_device_events_init(struct qperr_device_events *events);

/* Where a ring's next entry goes, over the one that gives way. Under the lock. */
struct qperr_device_event *qperr_device_events_slot(struct qperr_device *dev, int index, u64 now);
/* In any context. Stamps @entry with the time. @dev may be NULL. */
void qperr_device_events_add(struct qperr_device *dev, struct qperr_device_event *entry);
/* @owner has made @connection, so its next failure with that peer is no repeat. */
void qperr_device_events_end_folds(struct qperr_device *dev, const struct qperr_owner *owner,
				   const struct qperr_connection *connection);
unsigned int qperr_device_events_copy(struct qperr_device_events *events,
				      struct qperr_device_event *out);

#endif
