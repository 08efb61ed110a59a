/* SPDX-License-Identifier: GPL-2.0 */
/* What every part of the module shares. */
#ifndef RDMA_QPERR_MAIN_H
#define RDMA_QPERR_MAIN_H

#include <linux/atomic.h>
#include <linux/gfp.h>
#include <linux/timekeeping.h>
#include <linux/workqueue.h>

/* We run inside storage error recovery: start no I/O, and give up rather than press. */
#define QPERR_GFP (GFP_NOIO | __GFP_NORETRY | __GFP_NOWARN)

/* Losses that belong to no device. */
struct qperr_losses {
	atomic_long_t probes; /* hits missed by probes that are no longer attached */
	atomic_long_t handlers;
	atomic_long_t handshakes;
	atomic_long_t stacks;
	atomic_long_t devices;
};

extern struct qperr_losses qperr_lost;
extern struct workqueue_struct *qperr_wq;

static inline u64 qperr_now(void)
{
	return ktime_get_ns();
}

/* Added to a qperr_now() time, gives the wall time. */
static inline s64 qperr_wall_offset(void)
{
	return ktime_to_ns(ktime_mono_to_real(0));
}

#endif
