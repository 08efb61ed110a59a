/* SPDX-License-Identifier: GPL-2.0 */
/* An RDMA cgroup's limits, which kernel/cgroup/rdma.c keeps in a private struct. */
#ifndef RDMA_QPERR_COMPAT_RDMA_CGROUP_H
#define RDMA_QPERR_COMPAT_RDMA_CGROUP_H

#include <linux/cgroup_rdma.h>
#include <linux/uaccess.h>
#include <rdma/ib_verbs.h>

struct qperr_cgroup_count {
	int max; /* S32_MAX if there is no limit */
	int usage;
};

#ifdef CONFIG_CGROUP_RDMA
#define QPERR_MAX_CGROUP_POOLS 1024

/*
 * A pool is its device's address, each resource's counts, and then its link. Recent
 * kernels add a peak to the counts, which no header shows, so the address tells.
 */
static inline bool qperr_cgroup_pool_read(const void *link, const struct ib_device *ibdev,
					  unsigned int resource, struct qperr_cgroup_count *count)
{
	const void *counts, *device;
	size_t size;

	for (size = sizeof(*count); size <= sizeof(*count) + sizeof(int); size += sizeof(int)) {
		counts = link - RDMACG_RESOURCE_MAX * size;
		if (!copy_from_kernel_nofault(&device, counts - sizeof(device), sizeof(device)) &&
		    device == &ibdev->cg_device)
			return !copy_from_kernel_nofault(count, counts + resource * size,
							 sizeof(*count));
	}
	return false;
}

/* The list's lock is private too, so a pool may be freed as we read. */
static inline bool qperr_cgroup_read(struct cgroup_subsys_state *css, const struct ib_device *ibdev,
				     unsigned int resource, struct qperr_cgroup_count *count)
{
	const struct list_head *pools = &container_of(css, struct rdma_cgroup, css)->rpools;
	const struct list_head *link = pools;
	int left = QPERR_MAX_CGROUP_POOLS;

	while (left-- && !copy_from_kernel_nofault(&link, &link->next, sizeof(link)) &&
	       link != pools) {
		if (qperr_cgroup_pool_read(link, ibdev, resource, count))
			return true;
	}
	return false;
}

/* Under rcu_read_lock(). */
static inline struct cgroup_subsys_state *qperr_current_rdma_cgroup(void)
{
	return task_css(current, rdma_cgrp_id);
}

static inline struct cgroup_subsys_state *qperr_cgroup_parent(struct cgroup_subsys_state *css)
{
	return css->parent;
}

static inline u64 qperr_cgroup_id(struct cgroup_subsys_state *css)
{
	return kernfs_ino(css->cgroup->kn);
}
#else
/* checkpatch: ignore MACRO_ARG_UNUSED, since there is no controller to ask. */
#define qperr_cgroup_read(css, ibdev, resource, count) false
#define qperr_current_rdma_cgroup() NULL
#define qperr_cgroup_parent(css) NULL
#define qperr_cgroup_id(css) 0
#endif

#endif
