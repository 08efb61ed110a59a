/* SPDX-License-Identifier: GPL-2.0 */
/* The failed and closed records that are kept. */
#ifndef RDMA_QPERR_RECORD_STORE_H
#define RDMA_QPERR_RECORD_STORE_H

#include "record/record.h"

void qperr_store_init(void);
void qperr_store_failed(struct qperr_record *rec);
void qperr_store_closed(struct qperr_record *rec);
struct qperr_record *qperr_store_evict(unsigned int max_failed, unsigned int max_closed);

void qperr_store_for_each(void (*visit)(struct qperr_record *rec, void *context), void *context);
unsigned int qperr_store_count_failed(void);
unsigned int qperr_store_count(void);

#endif
