/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which failed record goes when there are too many. The caller locks. Also
 * compiled for user-space tests.
 */
#ifndef RDMA_QPERR_RULES_RETENTION_H
#define RDMA_QPERR_RULES_RETENTION_H

#include <linux/list.h>

/* Each class has its own storms, so that a process cannot prolong or end a kernel one. */
enum qperr_class {
	QPERR_CLASS_USER,
	QPERR_CLASS_KERNEL,
	QPERR_CLASSES
};

/* In this order, a class's lists hold its entries from oldest to newest. */
enum qperr_age {
	QPERR_OLDER_STORMS,
	QPERR_STORM_START,
	QPERR_STORM_END,
	QPERR_AGES
};

struct qperr_class_lists {
	struct list_head lists[QPERR_AGES];
	unsigned int lengths[QPERR_AGES];
	u64 last_time;
};

struct qperr_retention {
	struct qperr_class_lists classes[QPERR_CLASSES];
	unsigned int count;
};

void qperr_retention_init(struct qperr_retention *retention);
void qperr_retention_add(struct qperr_retention *retention, struct list_head *entry,
			 enum qperr_class class, u64 time, u64 storm_gap);
struct list_head *qperr_retention_evict(struct qperr_retention *retention, unsigned int limit);

#endif
