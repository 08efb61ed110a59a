/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Errors whose QPs must be searched for: a CQ's, an SRQ's, and those of a QP
 * that only the adapter knows. A hook queues one, and the search comes later.
 */
#ifndef RDMA_QPERR_DEVICE_PENDING_H
#define RDMA_QPERR_DEVICE_PENDING_H

#include <linux/mutex.h>
#include <linux/workqueue.h>

#include "base/facts.h"

#define QPERR_MAX_QUEUE_ERRORS 32

struct qperr_device;

struct qperr_queue_error {
	u64 time;
	const void *key; /* the CQ's or SRQ's address; NULL if only its number is known */
	struct qperr_queue_fault fault;
	u8 type; /* enum ib_event_type; for a QP's event, fault.number is the QP's */
};

struct qperr_pending {
	struct mutex deliver_mutex; /* one delivery at a time */
	struct work_struct work;
	raw_spinlock_t lock;
	struct qperr_queue_error errors[QPERR_MAX_QUEUE_ERRORS];
	unsigned int count;
	bool open;
};

void qperr_pending_init(struct qperr_pending *pending);
void qperr_pending_open(struct qperr_device *dev);
/* Nothing is added any more, and the work item does not run. The caller delivers the rest. */
void qperr_pending_close(struct qperr_device *dev);

/* In any context. Stamps @error with the time. */
void qperr_pending_add(struct qperr_device *dev, struct qperr_queue_error *error);

bool qperr_pending_peek(struct qperr_device *dev, struct qperr_queue_error *error);
void qperr_pending_drop_first(struct qperr_device *dev);

#endif
