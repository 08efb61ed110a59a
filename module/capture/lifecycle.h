/* SPDX-License-Identifier: GPL-2.0 */
/* The beginning and the end of a QP's record. */
#ifndef RDMA_QPERR_CAPTURE_LIFECYCLE_H
#define RDMA_QPERR_CAPTURE_LIFECYCLE_H

#include "device/pending.h"
#include "record/record.h"

int qperr_capture_publish(struct qperr_record *rec, enum qperr_event_kind first_event);
bool qperr_capture_end(struct qperr_record *rec);

void qperr_capture_created(struct ib_device *ibdev, struct ib_qp *qp, struct ib_pd *pd,
			   const struct ib_qp_init_attr *init, bool user, const void *send_ring);
struct qperr_record *qperr_capture_adapter_qp(struct qperr_device *dev,
					      const struct qperr_report *report);
void qperr_capture_destroyed(struct qperr_record *rec, int err);
void qperr_capture_reset(struct qperr_record *rec, u64 time);
void qperr_capture_device_removed(struct qperr_device *dev);
void qperr_capture_provider_removed(struct qperr_device *dev);

#endif
