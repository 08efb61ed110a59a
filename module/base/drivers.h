/* SPDX-License-Identifier: GPL-2.0 */
/* What we know about each driver. One with no row is still recorded. */
#ifndef RDMA_QPERR_BASE_DRIVERS_H
#define RDMA_QPERR_BASE_DRIVERS_H

#include <rdma/ib_verbs.h>

/* How a process's QP is watched while it lives, if no companion can be asked. */
enum qperr_watch {
	QPERR_WATCH_NONE, /* the driver raises an event for each failure, or cannot tell */
	QPERR_WATCH_STATE,
	QPERR_WATCH_SEND_RING,
	QPERR_WATCH_SOCKET,
};

struct qperr_driver {
	const char *name; /* NULL if it goes by its module's name */
	int query_mask; /* if it refuses to be asked for more, or answers the rest wrongly */
	enum qperr_watch watch;
	bool software;
	bool query_is_unsafe;
	bool query_is_for_rc_only;
	bool srq_error_means_empty;
};

/* Of the attributes in @mask, those that its query gives. */
static inline int qperr_driver_answers(const struct qperr_driver *driver, int mask)
{
	return driver->query_mask ? mask & driver->query_mask : mask;
}

/* Never NULL. */
const struct qperr_driver *qperr_driver_find(enum rdma_driver_id id);

#endif
