/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps our queries away from firmware that is slow, failing or dead. */
#ifndef RDMA_QPERR_DEVICE_QUERY_LIMIT_H
#define RDMA_QPERR_DEVICE_QUERY_LIMIT_H

#include <linux/spinlock.h>

struct qperr_device;

struct qperr_query_gate {
	raw_spinlock_t lock;
	u64 paused_until;
	u64 last_progress; /* when the queries in flight began, or one of them last ended */
	unsigned int in_flight;
	bool fatal;
};

void qperr_query_gate_init(struct qperr_query_gate *gate);
void qperr_query_gate_reopen(struct qperr_query_gate *gate);
void qperr_query_gate_fatal(struct qperr_query_gate *gate);

/* Returns the time to pass to qperr_query_end(), or 0 if the query must be skipped. */
u64 qperr_query_begin(struct qperr_device *dev);
void qperr_query_end(struct qperr_device *dev, u64 began, bool failed);

#endif
