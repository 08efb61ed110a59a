/* SPDX-License-Identifier: GPL-2.0 */
/* Each cause's name and words, and the headline that has them. */
#ifndef RDMA_QPERR_OUTPUT_CAUSES_H
#define RDMA_QPERR_OUTPUT_CAUSES_H

#include "output/text.h"

struct qperr_ulp;

/* These two are for a record that has failed. @ulp may be NULL. */
void qperr_text_cause_name(struct qperr_text *text, const struct qperr_cause *cause);
void qperr_text_reason(struct qperr_text *text, const struct qperr_ulp *ulp,
		       const struct qperr_facts *facts);
/* For one that something routine has ended. */
void qperr_text_routine(struct qperr_text *text, const struct qperr_ulp *ulp,
			const struct qperr_facts *facts);

/* "DEV/PORT qp N STATUS: OWNER", with its queue or pid. */
void qperr_text_subject(struct qperr_text *text, const char *device, const char *status,
			const struct qperr_facts *facts);
void qperr_text_headline(struct qperr_text *text, const char *device, const struct qperr_ulp *ulp,
			 const struct qperr_facts *facts);
const char *qperr_status_name(const struct qperr_facts *facts);

#endif
