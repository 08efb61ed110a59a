/* SPDX-License-Identifier: GPL-2.0 */
/* The little that we need of iSER's private layouts. */
#ifndef RDMA_QPERR_COMPAT_ISER_H
#define RDMA_QPERR_COMPAT_ISER_H

#include <scsi/libiscsi.h>

/* The start of struct iser_conn. */
struct qperr_iser_conn {
	const void *cm_id;
	const void *qp;
};

/* Only a key: with another layout, it finds no record. */
static inline const void *qperr_iser_qp(const struct iscsi_conn *conn)
{
	const struct qperr_iser_conn *iser_conn = conn->dd_data;

	return iser_conn->qp;
}

#endif
