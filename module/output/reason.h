/* SPDX-License-Identifier: GPL-2.0 */
/* What the wire and the adapter said, in words, with its raw numbers. */
#ifndef RDMA_QPERR_OUTPUT_REASON_H
#define RDMA_QPERR_OUTPUT_REASON_H

#include "output/text.h"

struct qperr_ulp;

/* @ulp may be NULL. */
void qperr_text_reject(struct qperr_text *text, const struct qperr_ulp *ulp,
		       const struct qperr_reject *reject);
void qperr_text_reject_data(struct qperr_text *text, const struct qperr_reject *reject);
void qperr_text_cm_failure(struct qperr_text *text, u8 event, s32 status);
void qperr_text_terminate(struct qperr_text *text, const struct qperr_terminate *terminate);
void qperr_text_syndrome(struct qperr_text *text, const struct qperr_syndrome *syndrome);
void qperr_text_adapter_reason(struct qperr_text *text, const struct qperr_adapter_reason *reason);
const char *qperr_code_list_name(u8 list);

#endif
