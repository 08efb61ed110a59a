/* SPDX-License-Identifier: GPL-2.0 */
/* Where all that sleeps is done, outside the hooks. */
#ifndef RDMA_QPERR_BASE_WORKQUEUE_H
#define RDMA_QPERR_BASE_WORKQUEUE_H

#include <linux/mutex.h>
#include <linux/workqueue.h>

/* Unbound, so that a work item which waits for one adapter holds up no other. */
extern struct workqueue_struct *qperr_wq;

/* Held by whoever changes files, folds or announcements. No hook and no reader takes it. */
extern struct mutex qperr_worker_mutex;

int qperr_workqueue_init(void);
void qperr_workqueue_exit(void);

#endif
