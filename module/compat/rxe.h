/* SPDX-License-Identifier: GPL-2.0 */
/* The little that we need of rxe's private layouts. Each use checks what it finds. */
#ifndef RDMA_QPERR_COMPAT_RXE_H
#define RDMA_QPERR_COMPAT_RXE_H

#include <linux/completion.h>
#include <linux/kref.h>
#include <linux/uaccess.h>
#include <rdma/ib_verbs.h>

#include "compat/features.h"

/* Before the core allocated QPs, a struct rxe_pool_entry came before the ib_qp. */
static inline const void *qperr_rxe_ib_qp(const void *rxe_qp)
{
#ifdef HAVE_CORE_ALLOCATED_QP
	return rxe_qp;
#else
	return rxe_qp + 64;
#endif
}

/* The start of struct rxe_queue_buf, which the process has mapped and can write. */
struct qperr_rxe_ring {
	u32 log2_entry_size;
	u32 index_mask;
	u32 padding_1[30];
	u32 producer;
	u32 padding_2[31];
	u32 consumer;
};

/* The start of struct rxe_cq, on the kernels that print a CQ's number when it overruns. */
struct qperr_rxe_cq {
	struct ib_cq ibcq;
	struct qperr_rxe_pool_elem {
		void *pool;
		const void *object;
		struct kref refs;
		struct list_head list;
		struct completion complete;
		u32 index;
	} elem;
};

static inline bool qperr_rxe_cq_has_number(const struct ib_cq *cq, u32 number)
{
	const struct qperr_rxe_cq *rxe_cq = container_of(cq, struct qperr_rxe_cq, ibcq);
	struct qperr_rxe_pool_elem elem;

	return !copy_from_kernel_nofault(&elem, &rxe_cq->elem, sizeof(elem)) && elem.object == cq &&
	       elem.index == number;
}

#endif
