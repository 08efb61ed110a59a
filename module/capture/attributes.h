/* SPDX-License-Identifier: GPL-2.0 */
/* Copies a connection's attributes out of a modify call or a sample. */
#ifndef RDMA_QPERR_CAPTURE_ATTRIBUTES_H
#define RDMA_QPERR_CAPTURE_ATTRIBUTES_H

#include "capture/query.h"

void qperr_capture_modified(struct qperr_record *rec, struct ib_qp *qp,
			    const struct ib_qp_attr *attr, int mask, u64 time, int err);

/* The sample that is taken at the first step of teardown. */
void qperr_capture_last_sample(struct qperr_record *rec, struct ib_device *ibdev,
			       const struct qperr_sample *sample);

#endif
