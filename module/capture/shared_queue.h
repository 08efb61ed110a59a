/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Errors whose QPs must be searched for: a CQ's, an SRQ's, and those of a QP
 * that only the adapter knows. A hook queues one, and the search comes later.
 */
#ifndef RDMA_QPERR_CAPTURE_SHARED_QUEUE_H
#define RDMA_QPERR_CAPTURE_SHARED_QUEUE_H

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

struct qperr_queue_errors {
	struct mutex deliver_mutex; /* one delivery at a time */
	struct work_struct work;
	raw_spinlock_t lock;
	struct qperr_queue_error pending[QPERR_MAX_QUEUE_ERRORS];
	unsigned int count;
	bool open;
};

void qperr_queue_errors_init(struct qperr_queue_errors *errors);
void qperr_queue_errors_start(struct qperr_device *dev);
void qperr_queue_errors_stop(struct qperr_device *dev);

/* In any context. Stamps @error with the time. */
void qperr_queue_errors_add(struct qperr_device *dev, struct qperr_queue_error *error);

/* Sleeps. A teardown calls it, so that no QP is gone before its cause reaches it. */
void qperr_queue_errors_deliver(struct qperr_device *dev);

#endif
