/* SPDX-License-Identifier: GPL-2.0 */
/* A task's cgroup, in either version of cgroups. */
#ifndef RDMA_QPERR_COMPAT_CGROUP_H
#define RDMA_QPERR_COMPAT_CGROUP_H

#include <linux/cgroup.h>

#ifdef CONFIG_CGROUPS
static inline struct cgroup *qperr_job_cgroup(struct task_struct *task)
{
	/* Under version 1, schedulers and container engines use these hierarchies. */
	static const int controllers[] = {
#ifdef CONFIG_CGROUP_FREEZER
		freezer_cgrp_id,
#endif
#ifdef CONFIG_CPUSETS
		cpuset_cgrp_id,
#endif
#ifdef CONFIG_MEMCG
		memory_cgrp_id,
#endif
		-1
	};
	struct cgroup *cgroup, *unified = task_dfl_cgroup(task);
	const int *id;

	for (id = controllers; *id >= 0; id++) {
		cgroup = task_css(task, *id)->cgroup;
		if (cgroup->root != unified->root && cgroup_parent(cgroup))
			return cgroup;
	}
	return unified;
}
#endif

/* Empty if it has none. */
static inline void qperr_task_cgroup_path(struct task_struct *task, char *path, size_t size)
{
	path[0] = '\0';
#ifdef CONFIG_CGROUPS
	rcu_read_lock();
	cgroup_path(qperr_job_cgroup(task), path, size);
	rcu_read_unlock();
#endif
}

#endif
