/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps our queries away from firmware that is slow, failing or dead. */
#ifndef RDMA_QPERR_DEVICE_QUERY_LIMIT_H
#define RDMA_QPERR_DEVICE_QUERY_LIMIT_H

#include <linux/spinlock.h>

struct qperr_device;

/* Each class is paused by its own queries alone. */
enum qperr_query_class {
	QPERR_QUERY_OWNER, /* the QP's owner waits for it, as in a teardown */
	QPERR_QUERY_BACKGROUND,
	QPERR_QUERY_CLASSES
};

struct qperr_query_pace {
	u64 paused_until;
	u64 last_progress; /* when the queries in flight began, or one of them last ended */
	unsigned int in_flight;
};

struct qperr_query_limit {
	raw_spinlock_t lock;
	struct qperr_query_pace classes[QPERR_QUERY_CLASSES];
	bool fatal;
};

void qperr_query_limit_init(struct qperr_query_limit *limit);
void qperr_query_limit_reopen(struct qperr_query_limit *limit);
void qperr_query_limit_fatal(struct qperr_query_limit *limit);

/* Returns the time to pass to qperr_query_end(), or 0 if the query must be skipped. */
u64 qperr_query_begin(struct qperr_device *dev, enum qperr_query_class class);
void qperr_query_end(struct qperr_device *dev, enum qperr_query_class class, u64 began,
		     bool failed);

#endif
