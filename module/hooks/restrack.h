/* SPDX-License-Identifier: GPL-2.0 */
/* Gives records to the QPs that existed before we did. */
#ifndef RDMA_QPERR_HOOKS_RESTRACK_H
#define RDMA_QPERR_HOOKS_RESTRACK_H

struct qperr_device;
struct work_struct;

void qperr_restrack_start(struct qperr_device *dev);
void qperr_restrack_stop(struct qperr_device *dev);

/* Their work items. */
void qperr_restrack_walk(struct work_struct *work);
void qperr_restrack_recheck(struct work_struct *work);

#endif
