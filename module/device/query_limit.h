/* SPDX-License-Identifier: GPL-2.0 */
/* How much of an adapter's time our queries may take, above all when it is slow or dead. */
#ifndef RDMA_QPERR_DEVICE_QUERY_LIMIT_H
#define RDMA_QPERR_DEVICE_QUERY_LIMIT_H

#include <linux/spinlock.h>

struct qperr_device;

/* Each class has a share of its own, so that none can hold up another. */
enum qperr_query_class {
	QPERR_QUERY_URGENT, /* something has failed, or an operator asks */
	QPERR_QUERY_COUNTERS,
	QPERR_QUERY_ROUND,
	QPERR_QUERY_OWNER, /* the QP's owner waits for it; see owner_budget.h */
};

#define QPERR_BACKGROUND_CLASSES QPERR_QUERY_OWNER

struct qperr_query_limit {
	raw_spinlock_t lock;
	u64 paid_until[QPERR_BACKGROUND_CLASSES];
	u64 paused_until;
	u64 pause; /* after the last query, if it failed; otherwise 0 */
	u64 last_forgiven;
	u64 last_duration;
	bool fatal;
};

void qperr_query_limit_init(struct qperr_query_limit *limit);
void qperr_query_limit_reopen(struct qperr_query_limit *limit);
void qperr_query_limit_fatal(struct qperr_query_limit *limit);

/* How long from @now until a background class may ask. */
u64 qperr_query_limit_delay(struct qperr_device *dev, enum qperr_query_class class, u64 now);
/* After each query. Returns what it costs an owner who waited for it. */
u64 qperr_query_limit_charge(struct qperr_device *dev, enum qperr_query_class class, u64 began,
			     bool failed);
/* For work of a background class that sent no command. */
void qperr_query_limit_pace(struct qperr_device *dev, enum qperr_query_class class, u64 interval);
/* Whether the last query took so little time that no owner need count it. */
bool qperr_query_limit_is_quick(struct qperr_device *dev);

#endif
