/* SPDX-License-Identifier: GPL-2.0 */
/* Finds an SRP channel's SCSI host, with little of ib_srp's private layouts. */
#ifndef RDMA_QPERR_COMPAT_SRP_H
#define RDMA_QPERR_COMPAT_SRP_H

#include <linux/uaccess.h>
#include <rdma/ib_verbs.h>
#include <scsi/scsi_host.h>

/* The start of struct srp_rdma_ch, which is the context of its CQs. */
struct qperr_srp_channel {
	struct list_head free_tx;
	spinlock_t lock; /* never taken here */
	s32 req_lim;
	void *target ____cacheline_aligned_in_smp;
};

/*
 * The target is the host's private data. With another layout, returns NULL.
 * checkpatch: ignore CAMELCASE, since the name is SCSI's.
 */
static inline const struct Scsi_Host *qperr_srp_host(const struct ib_cq *cq)
{
	const struct qperr_srp_channel *channel;
	const struct Scsi_Host *host;
	void *target, *lock;

	if (copy_from_kernel_nofault(&channel, &cq->cq_context, sizeof(channel)) ||
	    copy_from_kernel_nofault(&target, &channel->target, sizeof(target)))
		return NULL;
	host = target - offsetof(struct Scsi_Host, hostdata);
	if (copy_from_kernel_nofault(&lock, &host->host_lock, sizeof(lock)))
		return NULL;
	return lock == &host->default_lock ? host : NULL;
}

#endif
