/* SPDX-License-Identifier: GPL-2.0 */
/* The failed and closed records that are kept. All of this sleeps. */
#ifndef RDMA_QPERR_RECORD_STORE_H
#define RDMA_QPERR_RECORD_STORE_H

#include "record/record.h"

void qperr_store_init(void);
void qperr_store_clear(void);

/* With qperr_worker_mutex held. */
void qperr_store_failed(struct qperr_record *rec);
void qperr_store_closed(struct qperr_record *rec);
struct qperr_record *qperr_store_evict(void);

void qperr_store_for_each(void (*visit)(struct qperr_record *rec, void *context), void *context);
unsigned int qperr_store_count_failed(void);
unsigned int qperr_store_count(void);

#endif
