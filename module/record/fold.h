/* SPDX-License-Identifier: GPL-2.0 */
/* Counts a repeated connect failure in the first one's record. */
#ifndef RDMA_QPERR_RECORD_FOLD_H
#define RDMA_QPERR_RECORD_FOLD_H

#include "record/record.h"

bool qperr_fold(struct qperr_record *rec);
void qperr_fold_end(struct qperr_record *rec);
void qperr_fold_clear(void);

#endif
