/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Refused calls among a device's events. Libraries find limits by trying, so one
 * counts only until its process succeeds with a call of the same kind.
 */
#ifndef RDMA_QPERR_DEVICE_REFUSALS_H
#define RDMA_QPERR_DEVICE_REFUSALS_H

#include <linux/workqueue.h>

#include "device/events.h"

/* @work takes those that are due. */
void qperr_refusals_init(struct delayed_work *work);

/* These three run in any context. The last two are about the current process. */
void qperr_refusals_add(struct qperr_device *dev, struct qperr_device_event *entry);
bool qperr_refusals_may_be_open(enum qperr_device_event_kind kind);
void qperr_refusals_mend(enum qperr_device_event_kind kind, u16 object);

/*
 * Gives an id to one that has stood for long enough, or with @all to any that stands,
 * and copies it. Returns a reference to its device, or NULL if there is none.
 */
struct qperr_device *qperr_refusals_take_due(struct qperr_device_event *copy, bool all);
bool qperr_refusals_are_waiting(void);
u64 qperr_last_refusal_id(void);

#endif
