/* SPDX-License-Identifier: GPL-2.0 */
/* A device dies, is reset or is removed under its QPs. */
#ifndef RDMA_QPERR_CAPTURE_DEVICE_LOSS_H
#define RDMA_QPERR_CAPTURE_DEVICE_LOSS_H

#include "record/record.h"

/* These two need the lock of a record that has not ended. */
bool qperr_device_is_leaving(struct qperr_record *rec);
/* The QP goes with its device. Call it before the first step of teardown is judged. */
void qperr_device_loss_take(struct qperr_record *rec, u64 time);

/* In process context. */
void qperr_device_loss_fatal(struct qperr_device *dev, u64 time);
void qperr_device_loss_removed(struct qperr_device *dev);

#endif
