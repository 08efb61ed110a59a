/* SPDX-License-Identifier: GPL-2.0 */
/* How we allocate, and the losses that belong to no device. */
#ifndef RDMA_QPERR_BASE_LOSSES_H
#define RDMA_QPERR_BASE_LOSSES_H

#include <linux/atomic.h>
#include <linux/gfp.h>

/* We run inside storage error recovery: start no I/O, and give up rather than press. */
#define QPERR_GFP (GFP_NOIO | __GFP_NORETRY | __GFP_NOWARN)

struct qperr_losses {
	atomic_long_t probes; /* hits missed by probes that are no longer attached */
	atomic_long_t handlers;
	atomic_long_t handshakes;
	atomic_long_t stacks;
	atomic_long_t devices;
};

extern struct qperr_losses qperr_lost;

#endif
