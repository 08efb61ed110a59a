/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the QPs that a pending error belongs to, and fails them. */
#ifndef RDMA_QPERR_CAPTURE_SHARED_QUEUE_H
#define RDMA_QPERR_CAPTURE_SHARED_QUEUE_H

#include "device/device.h"

/* A teardown calls it, so that no QP is gone before its cause reaches it. */
void qperr_queue_errors_deliver(struct qperr_device *dev);
void qperr_queue_errors_work(struct work_struct *work);

#endif
