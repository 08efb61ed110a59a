/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which record goes when there are too many. The caller locks. Also compiled
 * for user-space tests. Times are in seconds.
 */
#ifndef RDMA_QPERR_RULES_RETENTION_H
#define RDMA_QPERR_RULES_RETENTION_H

#include <linux/list.h>

/* Any more share the last place. */
#define QPERR_MAX_HOLDERS 256

/* A holder loses its entries in this order. Each list runs from oldest to newest. */
enum qperr_age {
	QPERR_EXPENDABLE, /* these go before any holder's other entries */
	QPERR_OLDER_STORMS,
	QPERR_STORM_END,
	QPERR_STORM_START,
	QPERR_AGES
};

/* Each has its own storms, so that no user can prolong or end another's. */
struct qperr_holder {
	struct list_head lists[QPERR_AGES];
	unsigned int lengths[QPERR_AGES];
	unsigned int count;
	u32 id;
	u32 last_time;
	u32 storm_size; /* with the entries that are gone */
};

struct qperr_retained {
	struct list_head link;
	struct qperr_holder *holder; /* NULL unless it is kept */
	u32 time;
	u8 age;
};

struct qperr_retention {
	struct qperr_holder holders[QPERR_MAX_HOLDERS];
	unsigned int holders_used;
	unsigned int count;
	unsigned int expendable;
};

/* A zeroed struct qperr_retention is empty. Without a @storm_gap, the oldest simply go first. */
void qperr_retention_add(struct qperr_retention *retention, struct qperr_retained *entry,
			 u32 holder_id, u32 time, u32 storm_gap);
void qperr_retention_add_expendable(struct qperr_retention *retention, struct qperr_retained *entry,
				    u32 holder_id, u32 time);
void qperr_retention_remove(struct qperr_retention *retention, struct qperr_retained *entry);
struct qperr_retained *qperr_retention_evict(struct qperr_retention *retention, unsigned int limit,
					     u32 now);

#endif
