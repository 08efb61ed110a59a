/* SPDX-License-Identifier: GPL-2.0 */
/* Copies a connection's attributes out of a move or a sample. */
#ifndef RDMA_QPERR_CAPTURE_ATTRIBUTES_H
#define RDMA_QPERR_CAPTURE_ATTRIBUTES_H

#include "device/pending.h"
#include "record/record.h"

/* In any context. */
void qperr_move_fill(struct qperr_move *move, const struct ib_qp_attr *attr, int mask, int err);
/* @time is when the call began: a software driver flushes before it returns. */
void qperr_capture_move(struct qperr_record *rec, const struct qperr_move *move, u64 time);
/* Takes what the record lacks, and returns that as a mask. */
int qperr_capture_queried_path(struct qperr_record *rec, const struct ib_qp_attr *attr);

/* Looks up our own GID, interface and P_Key, after the attributes in @mask have changed. */
void qperr_capture_local_end(struct qperr_record *rec, struct ib_device *ibdev, int mask);

#endif
