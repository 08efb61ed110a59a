/* SPDX-License-Identifier: GPL-2.0 */
/* Asks a vendor companion why a QP failed, once. */
#ifndef RDMA_QPERR_CAPTURE_SYNDROME_H
#define RDMA_QPERR_CAPTURE_SYNDROME_H

#include "device/query_limit.h"
#include "record/record.h"

/* Has the device's own work item do it, so that slow firmware holds up nothing else. */
void qperr_syndrome_request(struct qperr_record *rec);
void qperr_syndrome_work(struct work_struct *work);

/* A QP that has not failed, and turns out to have no syndrome, can be asked again. */
void qperr_syndrome_read(struct qperr_record *rec, enum qperr_query_class class);

#endif
