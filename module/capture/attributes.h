/* SPDX-License-Identifier: GPL-2.0 */
/* Copies a connection's attributes out of a modify call or a query. Both sleep. */
#ifndef RDMA_QPERR_CAPTURE_ATTRIBUTES_H
#define RDMA_QPERR_CAPTURE_ATTRIBUTES_H

#include "record/record.h"

void qperr_capture_modified(struct qperr_record *rec, struct ib_qp *qp,
			    const struct ib_qp_attr *attr, int mask, u64 time, int err);

/* Returns the QP's state, or QPERR_STATE_UNKNOWN, with a note in the record that says why. */
u8 qperr_capture_query(struct qperr_record *rec, struct ib_qp *qp);

#endif
