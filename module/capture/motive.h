/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Why a ULP is about to close a connection, where its stack cannot tell. A hook leaves the motive
 * under the address of the ULP's own object, and the teardown that follows takes it.
 */
#ifndef RDMA_QPERR_CAPTURE_MOTIVE_H
#define RDMA_QPERR_CAPTURE_MOTIVE_H

#include "record/record.h"

struct qperr_motive {
	struct qperr_cause cause; /* of no kind if it only says how long a request waited */
	const char *function; /* for QPERR_CAUSE_OWNER_RECOVERY */
};

/* In any context. @object is compared, and never followed. */
void qperr_motive_leave(const void *object, const struct qperr_motive *motive);
/* Leaves @motive as it is if there is none. */
void qperr_motive_take(struct qperr_record *rec, const struct ib_qp *qp,
		       struct qperr_motive *motive);

#endif
