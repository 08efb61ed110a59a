/* SPDX-License-Identifier: GPL-2.0 */
/* What we know about each driver. One with no row is still recorded. */
#ifndef RDMA_QPERR_BASE_DRIVERS_H
#define RDMA_QPERR_BASE_DRIVERS_H

#include <rdma/ib_verbs.h>

struct qperr_driver {
	const char *name; /* NULL if it goes by its module's name */
	int query_mask; /* if it refuses to be asked for more */
	bool software;
	bool query_is_unsafe;
};

/* Never NULL. */
const struct qperr_driver *qperr_driver_find(enum rdma_driver_id id);

#endif
