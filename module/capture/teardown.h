/* SPDX-License-Identifier: GPL-2.0 */
/* Failed or closed? Judged once, at the first step of a QP's teardown. */
#ifndef RDMA_QPERR_CAPTURE_TEARDOWN_H
#define RDMA_QPERR_CAPTURE_TEARDOWN_H

#include "device/pending.h"
#include "record/record.h"

enum qperr_step {
	QPERR_STEP_NONE,
	QPERR_STEP_STOP, /* to ERR or, on iWARP, SQD */
	QPERR_STEP_RESET,
	QPERR_STEP_DESTROY,
};

enum qperr_step qperr_teardown_step(struct qperr_record *rec, u8 state, int mask);

/* Before the driver's call. Returns true if this was the first step. */
bool qperr_teardown_begin(struct qperr_record *rec, struct ib_qp *qp, enum qperr_step step);

/* A step that was taken through DEVX, where we cannot ask first. */
void qperr_teardown_unasked(struct qperr_record *rec, enum qperr_step step,
			    const struct qperr_report *report);
/* The record ends, and no step was seen. */
void qperr_teardown_unseen(struct qperr_record *rec);

/* The driver refused the step, and the QP lives on. */
void qperr_teardown_refused(struct qperr_record *rec, bool was_first);

#endif
