/* SPDX-License-Identifier: GPL-2.0 */
/* Failed or closed? Judged once, at the first step of a QP's teardown. */
#ifndef RDMA_QPERR_CAPTURE_TEARDOWN_H
#define RDMA_QPERR_CAPTURE_TEARDOWN_H

#include "record/record.h"

enum qperr_step {
	QPERR_STEP_NONE,
	QPERR_STEP_STOP, /* to ERR or, on iWARP, SQD */
	QPERR_STEP_RESET,
	QPERR_STEP_DESTROY,
};

enum qperr_step qperr_teardown_step(struct qperr_record *rec, const struct ib_qp_attr *attr,
				    int mask);

/* Before the driver's call. Returns true if this was the first step. */
bool qperr_teardown_begin(struct qperr_record *rec, struct ib_qp *qp, enum qperr_step step);

/* The driver refused the step, and the QP lives on. */
void qperr_teardown_refused(struct qperr_record *rec, bool was_first);

#endif
