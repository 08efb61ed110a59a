/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is known by a connection manager's id: its QP's record, or its handshake
 * while it has no QP. Ids are keys, and never followed. Any context.
 */
#ifndef RDMA_QPERR_RECORD_CM_IDS_H
#define RDMA_QPERR_RECORD_CM_IDS_H

#include "record/record.h"

struct qperr_handshake {
	struct qperr_owner owner; /* of a process that is connecting */
	u8 data[16]; /* the start of a peer's connect data */
	u8 length;
};

void qperr_cm_id_bind(const void *cm_id, struct qperr_record *rec);
void qperr_cm_id_unbind_record(struct qperr_record *rec);
void qperr_cm_id_unbind(const void *cm_id);

bool qperr_cm_id_is_bound(const struct qperr_record *rec);

/* Under rcu_read_lock(). */
struct qperr_record *qperr_cm_id_find(const void *cm_id);
struct qperr_record *qperr_cm_id_named_qp(const struct ib_device *ibdev, u32 qpn, bool user);

void qperr_handshake_save(const void *cm_id, const struct qperr_handshake *handshake);
void qperr_handshake_save_request(const void *cm_id, const void *data, size_t length);

/* Removes it. Without one, zeroes @handshake. */
void qperr_handshake_take(const void *cm_id, struct qperr_handshake *handshake);

#endif
