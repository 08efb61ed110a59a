/* SPDX-License-Identifier: GPL-2.0 */
/* Asks a driver or an adapter about a QP. A query changes no record: it returns a sample. */
#ifndef RDMA_QPERR_CAPTURE_QUERY_H
#define RDMA_QPERR_CAPTURE_QUERY_H

#include "device/query_limit.h"
#include "record/record.h"

/* What a query of a connected QP gives that lasts for the connection's life. */
#define QPERR_LASTING_UC \
	(IB_QP_PORT | IB_QP_PKEY_INDEX | IB_QP_AV | IB_QP_PATH_MTU | IB_QP_DEST_QPN)
#define QPERR_LASTING_RC \
	(QPERR_LASTING_UC | IB_QP_TIMEOUT | IB_QP_RETRY_CNT | IB_QP_RNR_RETRY | IB_QP_MIN_RNR_TIMER)

struct qperr_sample {
	u64 time; /* when the query began */
	struct ib_qp_attr attr; /* the state, the PSNs and the path */
	struct rdma_qperr_syndrome syndrome;
	enum qperr_note why_none;
};

/* Both return false if there is no sample, and then only set its why_none. */
bool qperr_query_driver(struct qperr_record *rec, struct ib_qp *qp, enum qperr_query_class class,
			struct qperr_sample *sample);
bool qperr_query_provider(struct qperr_record *rec, struct rdma_qperr_provider *provider,
			  enum qperr_query_class class, struct qperr_sample *sample);

#endif
