/* SPDX-License-Identifier: GPL-2.0 */
/* Gives records to the QPs that existed before we did. With qperr_devices_mutex held. */
#ifndef RDMA_QPERR_HOOKS_RESTRACK_H
#define RDMA_QPERR_HOOKS_RESTRACK_H

struct qperr_device;
struct work_struct;

void qperr_adopt_start(struct qperr_device *dev);
void qperr_adopt_stop(struct qperr_device *dev);

/* Their work items. */
void qperr_adopt_walk(struct work_struct *work);
void qperr_adopt_recheck(struct work_struct *work);

#endif
