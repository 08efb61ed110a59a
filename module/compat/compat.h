/* SPDX-License-Identifier: GPL-2.0 */
/* Facilities that some kernels lack, or spell differently. */
#ifndef RDMA_QPERR_COMPAT_COMPAT_H
#define RDMA_QPERR_COMPAT_COMPAT_H

#include <linux/cgroup.h>
#include <linux/debugfs.h>
#include <linux/device.h>
#include <linux/ptrace.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>

#include "compat/features.h"

/* Without Tasks RCU nothing tells when a preempted task has left our code. */
#define QPERR_CAN_UNLOAD (IS_ENABLED(CONFIG_TASKS_RCU) || !IS_ENABLED(CONFIG_PREEMPTION))

#if defined(CONFIG_KPROBES) && defined(CONFIG_HAVE_FUNCTION_ARG_ACCESS_API)
#define QPERR_HAVE_KPROBES 1
#define qperr_argument(regs, n) regs_get_kernel_argument(regs, n)
#else
#define QPERR_HAVE_KPROBES 0
/* Never evaluated. A constant 0 would draw warnings about NULL. */
#define qperr_argument(regs, n) ((void)(n), (unsigned long)(regs))
#endif

static inline unsigned int qperr_save_stack(unsigned long *frames, unsigned int size)
{
#ifdef CONFIG_STACKTRACE
	return stack_trace_save(frames, size, 0);
#else
	return 0;
#endif
}

/* The task's path in the unified hierarchy; empty if it has none. */
static inline void qperr_task_cgroup_path(struct task_struct *task, char *path, size_t size)
{
	path[0] = '\0';
#ifdef CONFIG_CGROUPS
	rcu_read_lock();
	cgroup_path(task_dfl_cgroup(task), path, size);
	rcu_read_unlock();
#endif
}

/* Of the device's folder, or 0. The device may be leaving sysfs just now. */
static inline u64 qperr_sysfs_inode(const struct device *device)
{
	const struct kernfs_node *node = READ_ONCE(device->kobj.sd);
	u64 id;

	return node && !copy_from_kernel_nofault(&id, &node->id, sizeof(id)) ? kernfs_id_ino(id) :
									       0;
}

static inline void qperr_debugfs_rename_entry(struct dentry *dentry, const char *name)
{
#ifdef HAVE_DEBUGFS_CHANGE_NAME
	debugfs_change_name(dentry, "%s", name);
#else
	debugfs_rename(dentry->d_parent, dentry, dentry->d_parent, name);
#endif
}

#endif
