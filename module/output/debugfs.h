/* SPDX-License-Identifier: GPL-2.0 */
/* The directories under /sys/kernel/debug/rdma_qperr. */
#ifndef RDMA_QPERR_OUTPUT_DEBUGFS_H
#define RDMA_QPERR_OUTPUT_DEBUGFS_H

struct qperr_device;

int qperr_debugfs_init(void);
void qperr_debugfs_exit(void);

void qperr_debugfs_add(struct qperr_device *dev);
void qperr_debugfs_remove(struct qperr_device *dev);
void qperr_debugfs_rename(struct qperr_device *dev);

#endif
