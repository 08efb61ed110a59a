/* SPDX-License-Identifier: GPL-2.0 */
/* Our wrappers in a device's table of operations. */
#ifndef RDMA_QPERR_HOOKS_VERBS_H
#define RDMA_QPERR_HOOKS_VERBS_H

#include <linux/types.h>

struct qperr_device;

/* The first two return false if they could not. */
bool qperr_verbs_wrap(struct qperr_device *dev);
bool qperr_verbs_unwrap(struct qperr_device *dev);
void qperr_verbs_forget(struct qperr_device *dev);

/* After the last unwrap: returns once no task is in a wrapper, or about to enter one. */
void qperr_verbs_wait_for_callers(void);

#endif
