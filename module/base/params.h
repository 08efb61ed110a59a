/* SPDX-License-Identifier: GPL-2.0 */
/* Module parameters. All can change at any time. */
#ifndef RDMA_QPERR_BASE_PARAMS_H
#define RDMA_QPERR_BASE_PARAMS_H

#include <linux/compiler.h>
#include <linux/time64.h>

struct work_struct;

struct qperr_param {
	unsigned int value;
	unsigned int min;
	unsigned int max;
};

extern struct qperr_param qperr_param_ring_size;
extern struct qperr_param qperr_param_max_failed;
extern struct qperr_param qperr_param_max_closed;
extern struct qperr_param qperr_param_max_live_files;
extern struct qperr_param qperr_param_storm_gap;
extern struct qperr_param qperr_param_stall_after;
extern struct qperr_param qperr_param_query;
extern struct qperr_param qperr_param_query_slow_ms;
extern struct qperr_param qperr_param_query_pause;

#define qperr_param(name) READ_ONCE(qperr_param_##name.value)

/* Has @work queued after each change. NULL ends that: parameters outlive our init and exit. */
void qperr_params_notify(struct work_struct *work);

static inline u64 qperr_storm_gap_ns(void)
{
	return (u64)qperr_param(storm_gap) * NSEC_PER_SEC;
}

#endif
