/* SPDX-License-Identifier: GPL-2.0 */
/* Fails the QPs that use a CQ or an SRQ which has failed. Doing so twice changes nothing. */
#ifndef RDMA_QPERR_CAPTURE_SHARED_QUEUE_H
#define RDMA_QPERR_CAPTURE_SHARED_QUEUE_H

#include "device/device.h"
#include "record/record.h"

void qperr_queue_error_deliver(struct qperr_device *dev, struct qperr_report *report);

/* Those that wait for @qp's queues, so that no QP is gone before its cause reaches it. */
void qperr_queue_errors_deliver_for(struct qperr_record *rec, const struct ib_qp *qp);

#endif
