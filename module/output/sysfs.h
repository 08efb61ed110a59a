/* SPDX-License-Identifier: GPL-2.0 */
/* /sys/class/rdma_qperr: each device's counters and status, and the source of uevents. */
#ifndef RDMA_QPERR_OUTPUT_SYSFS_H
#define RDMA_QPERR_OUTPUT_SYSFS_H

#include <linux/types.h>

struct qperr_device;

int qperr_sysfs_init(void);
void qperr_sysfs_exit(void);

void qperr_sysfs_add(struct qperr_device *dev);
void qperr_sysfs_remove(struct qperr_device *dev);
void qperr_sysfs_rename(struct qperr_device *dev);

void qperr_sysfs_uevent(struct qperr_device *dev, u64 id);

#endif
