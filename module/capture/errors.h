/* SPDX-License-Identifier: GPL-2.0 */
/* Completions and asynchronous events. Any context, unless it says otherwise. */
#ifndef RDMA_QPERR_CAPTURE_ERRORS_H
#define RDMA_QPERR_CAPTURE_ERRORS_H

#include "record/record.h"

void qperr_capture_polled(const struct ib_cq *cq, const struct ib_wc *wc, int count);
void qperr_capture_completion(struct qperr_record *rec, enum ib_wc_status status, u32 vendor_err,
			      u64 time);
void qperr_capture_qp_event(struct qperr_record *rec, enum ib_event_type type, u64 time);
void qperr_capture_reason(struct qperr_record *rec, const struct rdma_qperr_reason *reason);
void qperr_capture_entered_err(struct qperr_record *rec);
void qperr_capture_terminate(struct qperr_record *rec, const struct qperr_terminate *terminate);

/* A port's or a whole device's event, in process context. */
void qperr_capture_device_event(struct qperr_device *dev, const struct ib_event *event);

#endif
