/* SPDX-License-Identifier: GPL-2.0 */
/* A move to RTR or RTS that was refused. It fails the QP only if no retry succeeds. */
#ifndef RDMA_QPERR_CAPTURE_REFUSED_MOVE_H
#define RDMA_QPERR_CAPTURE_REFUSED_MOVE_H

#include "device/pending.h"
#include "record/record.h"

/* Returns true if the record is to keep the attributes of @move, which was refused. */
bool qperr_refused_move_note(struct qperr_record *rec, const struct qperr_move *move);
/* From a probe on the core, which refuses most such moves before the driver is called. */
void qperr_capture_core_refusal(const struct ib_qp *qp, const struct ib_qp_attr *attr, int mask,
				int err);

/* Saves the port's GID table, unless that has been done for the last refusal. */
void qperr_refused_move_look_up(struct qperr_record *rec);
/* @next, which is not published yet, is the record of the same QP after a reset. */
void qperr_refused_move_carry(struct qperr_record *next, struct qperr_record *rec);
/* The QP has been destroyed. */
void qperr_refused_move_judge(struct qperr_record *rec);

#endif
