/* SPDX-License-Identifier: GPL-2.0 */
/* Which record a connection manager's id belongs to. Ids are keys. Any context. */
#ifndef RDMA_QPERR_RECORD_CM_IDS_H
#define RDMA_QPERR_RECORD_CM_IDS_H

#include "record/record.h"

void qperr_binding_set(const void *cm_id, struct qperr_record *rec);
void qperr_binding_drop(struct qperr_record *rec);
void qperr_binding_drop_id(const void *cm_id);

bool qperr_binding_exists(const struct qperr_record *rec);

/* Under rcu_read_lock(). */
struct qperr_record *qperr_binding_find(const void *cm_id);
struct qperr_record *qperr_binding_by_number(const struct ib_device *ibdev, u32 qpn, bool user);

#endif
