/* SPDX-License-Identifier: GPL-2.0 */
/* Learns where a process's send ring is, which rxe shows only while it creates the QP. */
#ifndef RDMA_QPERR_HOOKS_RXE_H
#define RDMA_QPERR_HOOKS_RXE_H

#include <linux/list.h>

/* Zeroed at first. */
struct qperr_rxe_creation {
	struct list_head link;
	const struct task_struct *task;
	const void *send_ring;
};

/* Around the driver's create_qp. */
void qperr_rxe_creation_begin(struct qperr_rxe_creation *creation);
void qperr_rxe_creation_end(struct qperr_rxe_creation *creation);

#endif
