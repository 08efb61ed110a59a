/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of a call to make a QP, a CQ or a region, when it was refused. */
#ifndef RDMA_QPERR_BASE_REFUSAL_H
#define RDMA_QPERR_BASE_REFUSAL_H

#include <linux/limits.h>
#include <linux/types.h>

#define QPERR_UNLIMITED U64_MAX

enum qperr_limit {
	QPERR_LIMIT_NONE,
	QPERR_LIMIT_MEMLOCK,
	QPERR_LIMIT_HCA_HANDLE,
	QPERR_LIMIT_HCA_OBJECT,
	QPERR_LIMIT_MAX_CQE,
	QPERR_LIMIT_MAX_QP_WR,
	QPERR_LIMIT_MAX_SGE,
	QPERR_LIMIT_MAX_MR_SIZE,
	QPERR_LIMITS
};

enum qperr_outcome {
	QPERR_OUTCOME_NONE, /* no limit is shown to be the cause, so nothing follows from it */
	QPERR_OUTCOME_OPEN,
	QPERR_OUTCOME_FINAL, /* the process has gone */
	QPERR_OUTCOME_MENDED, /* a later call of that kind succeeded */
};

/* Amounts are in the unit of @kind. */
struct qperr_refusal {
	u64 id; /* 0 until it is announced */
	u64 size;
	u64 limit;
	u64 used;
	u64 cgroup_id; /* of the cgroup that has the limit, or 0 */
	u32 depth; /* of the queue whose memory was refused, or 0 */
	u16 error;
	u16 object; /* that a cgroup refused: its id in uverbs, or 0 for the device */
	u8 kind; /* enum qperr_limit: the one that was exceeded, or else the nearest */
	u8 outcome;
	bool has_limit;
	bool has_used;
	bool exceeded;
};

#endif
