/* SPDX-License-Identifier: GPL-2.0 */
/* The LIDs of a device's ports. The core keeps none, so we ask whenever one may have changed. */
#ifndef RDMA_QPERR_DEVICE_LIDS_H
#define RDMA_QPERR_DEVICE_LIDS_H

#include <linux/workqueue.h>

#define QPERR_PORTS_WITH_LID 8

struct ib_device;

struct qperr_lids {
	struct work_struct work;
	struct ib_device *ibdev;
	u16 of_port[QPERR_PORTS_WITH_LID + 1];
};

void qperr_lids_init(struct qperr_lids *lids, struct ib_device *ibdev);
void qperr_lids_refresh(struct qperr_lids *lids);
/* After the last refresh. */
void qperr_lids_stop(struct qperr_lids *lids);

/* 0 if it is not known. */
static inline u16 qperr_lid_of(const struct qperr_lids *lids, unsigned int port)
{
	return port <= QPERR_PORTS_WITH_LID ? READ_ONCE(lids->of_port[port]) : 0;
}

#endif
