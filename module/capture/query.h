/* SPDX-License-Identifier: GPL-2.0 */
/* Asks a driver or an adapter about a QP. A query changes no record: it returns a sample. */
#ifndef RDMA_QPERR_CAPTURE_QUERY_H
#define RDMA_QPERR_CAPTURE_QUERY_H

#include "device/owner_budget.h"
#include "device/query_limit.h"
#include "record/record.h"

/* What a query of a connected QP gives that lasts for the connection's life. */
#define QPERR_LASTING_UC \
	(IB_QP_PORT | IB_QP_PKEY_INDEX | IB_QP_AV | IB_QP_PATH_MTU | IB_QP_DEST_QPN)
#define QPERR_LASTING_RC \
	(QPERR_LASTING_UC | IB_QP_TIMEOUT | IB_QP_RETRY_CNT | IB_QP_RNR_RETRY | IB_QP_MIN_RNR_TIMER)

struct qperr_asker {
	enum qperr_query_class class;
	struct qperr_owner_budget budget; /* for QPERR_QUERY_OWNER */
};

struct qperr_sample {
	u64 time; /* when the query began */
	struct rdma_qperr_syndrome answer;
	enum qperr_note why_no_state;
	enum qperr_note why_no_syndrome; /* QPERR_NOTES if nobody could have had one */
	bool has_state;
	bool has_syndrome;
	bool gone; /* the adapter has no such QP */
};

/* Whether any query would be sent just now. */
bool qperr_query_is_possible(const struct qperr_device *dev);
/* Whether a companion can be asked about @rec, and whether it then gives the state too. */
bool qperr_query_has_provider(const struct qperr_record *rec);
bool qperr_query_is_by_number(const struct qperr_record *rec);

/* @qp is NULL unless the caller keeps it alive. */
void qperr_query_qp(struct qperr_record *rec, struct ib_qp *qp, struct qperr_asker *asker,
		    struct qperr_sample *sample);
/* Returns an errno. *@began is when the read did. */
int qperr_query_counters(struct qperr_device *dev, u32 set, struct qperr_asker *asker,
			 struct rdma_qperr_counters *value, u64 *began);

#endif
