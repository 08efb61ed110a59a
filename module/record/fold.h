/* SPDX-License-Identifier: GPL-2.0 */
/* Counts a repeated connect failure in the first one's record. With qperr_worker_mutex held. */
#ifndef RDMA_QPERR_RECORD_FOLD_H
#define RDMA_QPERR_RECORD_FOLD_H

#include "record/record.h"

/* A repeat after a longer silence is news, and gets a record of its own. */
#define QPERR_FOLD_WINDOW_NS (600ULL * NSEC_PER_SEC)

bool qperr_fold(struct qperr_record *rec);
void qperr_fold_clear(void);

#endif
