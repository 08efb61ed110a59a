/* SPDX-License-Identifier: GPL-2.0 */
/* A device's own history: port events, and connections that failed without a QP. */
#ifndef RDMA_QPERR_DEVICE_EVENTS_H
#define RDMA_QPERR_DEVICE_EVENTS_H

#include <linux/spinlock.h>

#include "base/facts.h"

#define QPERR_LOG_RING_SIZE 64

enum qperr_log_kind {
	QPERR_LOG_ADDED,
	QPERR_LOG_REMOVED,
	QPERR_LOG_RENAMED, /* who.name: the old name */
	QPERR_LOG_ASYNC, /* code: enum ib_event_type */
	QPERR_LOG_QUEUE_ERROR, /* of a CQ that no known QP uses; status: its number */
	QPERR_LOG_CM_EVENT, /* code: enum rdma_cm_event_type */
	QPERR_LOG_REJECT_SENT,
};

/* One ring each, so that nothing pushes out what ranks above it. */
enum {
	QPERR_LOG_DEVICE,
	QPERR_LOG_KERNEL,
	QPERR_LOG_USER,
	QPERR_LOG_RINGS
};

struct qperr_log_entry {
	u64 time;
	u64 last_repeat;
	s64 wall_offset;
	struct qperr_owner who;
	struct qperr_address local;
	struct qperr_address peer;
	struct qperr_reject reject;
	s32 status;
	u32 repeats;
	u8 kind;
	u8 code;
	u8 port;
};

struct qperr_log {
	raw_spinlock_t lock;
	struct {
		u64 added;
		struct qperr_log_entry entries[QPERR_LOG_RING_SIZE];
	} rings[QPERR_LOG_RINGS];
};

#define QPERR_LOG_MAX_ENTRIES (QPERR_LOG_RINGS * QPERR_LOG_RING_SIZE)

struct qperr_device;

/* Connections that failed before they had a device. */
extern struct qperr_log qperr_deviceless_log;

void qperr_log_init(struct qperr_log *log);

/* In any context. Stamps @entry with the time. @dev may be NULL. */
void qperr_log_add(struct qperr_device *dev, struct qperr_log_entry *entry);
unsigned int qperr_log_copy(struct qperr_log *log, struct qperr_log_entry *out);

#endif
