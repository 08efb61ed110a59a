/* SPDX-License-Identifier: GPL-2.0 */
/* Takes records from the backlog, and folds, stores and announces them and makes their files. */
#ifndef RDMA_QPERR_WORKER_H
#define RDMA_QPERR_WORKER_H

void qperr_worker_init(void);

/* After the last hook. Frees every record that is kept. */
void qperr_worker_exit(void);

#endif
