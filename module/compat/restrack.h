/* SPDX-License-Identifier: GPL-2.0 */
/* The core exports no way to list tracked objects, so we mirror its private table. */
#ifndef RDMA_QPERR_COMPAT_RESTRACK_H
#define RDMA_QPERR_COMPAT_RESTRACK_H

#include <linux/xarray.h>
#include <rdma/ib_verbs.h>

/* struct rdma_restrack_root, in drivers/infiniband/core/restrack.h */
struct qperr_restrack_root {
	struct xarray xa;
	u32 next_id;
};

/* Returns NULL unless every table has the flags that the core gives it, where we expect them. */
static inline struct xarray *qperr_restrack_table(struct ib_device *ibdev,
						  enum rdma_restrack_type type)
{
	struct qperr_restrack_root *roots = (void *)ibdev->res;
	int i;

	for (i = 0; i < RDMA_RESTRACK_MAX; i++) {
		if ((READ_ONCE(roots[i].xa.xa_flags) & (XA_FLAGS_TRACK_FREE | XA_FLAGS_LOCK_IRQ |
							XA_FLAGS_LOCK_BH)) != XA_FLAGS_TRACK_FREE)
			return NULL;
	}
	return &roots[type].xa;
}

#endif
