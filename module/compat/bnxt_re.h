/* SPDX-License-Identifier: GPL-2.0 */
/* What bnxt_re's event handler is given. */
#ifndef RDMA_QPERR_COMPAT_BNXT_RE_H
#define RDMA_QPERR_COMPAT_BNXT_RE_H

#include <rdma/ib_verbs.h>

/* The firmware's format, and so the same in every build: creq_qp_error_notification. */
struct qperr_bnxt_qp_error {
	u8 type;
	u8 unused1[2];
	u8 requester_reason;
	__le32 qpn;
	u8 unused2;
	u8 event;
	u8 unused3;
	u8 responder_reason;
};

#define QPERR_BNXT_TYPE_MASK 0x3f
#define QPERR_BNXT_QP_EVENT 0x38
#define QPERR_BNXT_QP_ERROR 0xc0

/* The handler's QP is a member of struct bnxt_re_qp, which comes a few words after the ib_qp. */
#define QPERR_BNXT_MIN_DISTANCE sizeof(struct ib_qp)
#define QPERR_BNXT_MAX_DISTANCE (sizeof(struct ib_qp) + 256)

#endif
