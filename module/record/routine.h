/* SPDX-License-Identifier: GPL-2.0 */
/* Errors that their owners take in their stride. They are failures only if they persist. */
#ifndef RDMA_QPERR_RECORD_ROUTINE_H
#define RDMA_QPERR_RECORD_ROUTINE_H

#include "record/record.h"

/* These two need the record's lock. Returns true if @cause is no failure, at least for now. */
bool qperr_routine_absorbs(struct qperr_record *rec, const struct qperr_cause *cause);
/* @rec has connected, so its owner's earlier rejects by that peer did no harm. */
void qperr_routine_mended(struct qperr_record *rec);

/* After the last hook. */
void qperr_routine_exit(void);

#endif
