/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Asks about a dying process's DEVX QPs, whose destruction only a probe sees, and
 * a probe cannot wait. The process's memory goes before its files do, and there
 * an MMU notifier can.
 */
#ifndef RDMA_QPERR_CAPTURE_EXIT_WATCH_H
#define RDMA_QPERR_CAPTURE_EXIT_WATCH_H

#include "device/device.h"

/* @task has such a QP on @dev. */
void qperr_exit_watch(struct qperr_device *dev, struct task_struct *task);

/* After the last report. */
void qperr_exit_watch_stop(void);

#endif
