/* SPDX-License-Identifier: GPL-2.0 */
/* stats/ and hooks/ under /sys/module/rdma_qperr. */
#ifndef RDMA_QPERR_OUTPUT_MODULE_SYSFS_H
#define RDMA_QPERR_OUTPUT_MODULE_SYSFS_H

#include <linux/uuid.h>

/* Ids start again at each load, so a reader's place is an id together with this. */
extern uuid_t qperr_load_id;

int qperr_module_sysfs_init(void);
void qperr_module_sysfs_exit(void);

/* Wakes those who poll stats/last_id. */
void qperr_module_sysfs_notify(void);

#endif
