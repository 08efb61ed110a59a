/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Asks about QPs while they live. Each device has one work item, which sends one
 * command at a time and runs only while a process has a connected QP there.
 */
#ifndef RDMA_QPERR_CAPTURE_SWEEP_H
#define RDMA_QPERR_CAPTURE_SWEEP_H

#include "device/device.h"
#include "record/record.h"

void qperr_sweep_init(struct qperr_device *dev);
void qperr_sweep_open(struct qperr_device *dev);
/* Waits for the command that is under way. */
void qperr_sweep_close(struct qperr_device *dev);

/* The QP is connected, and was well at @time. */
void qperr_sweep_connected(struct qperr_record *rec, u64 time);

/* These run in any context. */
void qperr_sweep_start(struct qperr_device *dev);
void qperr_sweep_request(struct qperr_record *rec);
void qperr_sweep_want_counters(struct qperr_device *dev);
void qperr_sweep_want_hunt(struct qperr_device *dev);

/* Asks about every connected QP, the kernel's too. The result is false until that is done. */
void qperr_sweep_scan(struct qperr_device *dev);
bool qperr_sweep_scan_result(struct qperr_device *dev, unsigned int *asked, unsigned int *unasked);

#endif
