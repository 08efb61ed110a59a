/* SPDX-License-Identifier: GPL-2.0 */
/* Facilities that some kernels lack, or spell differently. */
#ifndef RDMA_QPERR_COMPAT_COMPAT_H
#define RDMA_QPERR_COMPAT_COMPAT_H

#include <linux/kernfs.h>
#include <linux/sched.h>
#include <linux/debugfs.h>
#include <linux/device.h>
#include <linux/module.h>
#include <linux/ptrace.h>
#include <linux/sched.h>
#include <linux/stacktrace.h>
#include <linux/tracepoint.h>
#include <linux/uaccess.h>

#include "compat/features.h"

/* Without Tasks RCU nothing tells when a preempted task has left our code. */
#define QPERR_CAN_UNLOAD (IS_ENABLED(CONFIG_TASKS_RCU) || !IS_ENABLED(CONFIG_PREEMPTION))

#if defined(CONFIG_KPROBES) && defined(CONFIG_X86_64)
#define QPERR_HAVE_KPROBES 1
/* RHEL 8 lacks regs_get_kernel_argument(). All kernels use this one, so that the tests run it. */
static inline unsigned long qperr_argument(struct pt_regs *regs, unsigned int n)
{
	const unsigned long first[] = {
		regs->di, regs->si, regs->dx, regs->cx, regs->r8, regs->r9
	};

	if (n < ARRAY_SIZE(first))
		return first[n];
	/* The return address is on top of the rest. */
	return regs_get_kernel_stack_nth(regs, n - ARRAY_SIZE(first) + 1);
}
#elif defined(CONFIG_KPROBES) && defined(CONFIG_HAVE_FUNCTION_ARG_ACCESS_API)
#define QPERR_HAVE_KPROBES 1
#define qperr_argument(regs, n) regs_get_kernel_argument(regs, n)
#elif defined(CONFIG_KPROBES) && defined(CONFIG_ARM64)
#define QPERR_HAVE_KPROBES 1
static inline unsigned long qperr_argument(struct pt_regs *regs, unsigned int n)
{
	return n < 8 ? regs->regs[n] : 0;
}
#else
#define QPERR_HAVE_KPROBES 0
/* Never evaluated. A constant 0 would draw warnings about NULL. */
#define qperr_argument(regs, n) ((void)(n), (unsigned long)(regs))
#endif

/* OFED's own autoconf.h defines each of its modules' options as if it were built in. */
#define QPERR_CAN_TRUST_IS_BUILTIN (!__is_defined(QPERR_FOR_OFED))

/* Since boot, with the time spent suspended, as /proc gives it. */
static inline u64 qperr_task_start_time(const struct task_struct *task)
{
#ifdef HAVE_START_BOOTTIME
	return task->start_boottime;
#else
	return task->real_start_time;
#endif
}

#ifndef HAVE_USER_NOFAULT
#define copy_from_user_nofault probe_user_read
#endif

#ifdef CONFIG_TRACEPOINTS
static inline struct tracepoint *qperr_module_tracepoint(const struct module *mod, unsigned int i)
{
#ifdef HAVE_TRACEPOINT_PTR
	return tracepoint_ptr_deref(&mod->tracepoints_ptrs[i]);
#else
	return mod->tracepoints_ptrs[i];
#endif
}
#endif

static inline unsigned int qperr_save_stack(unsigned long *frames, unsigned int size)
{
#ifdef CONFIG_STACKTRACE
	return stack_trace_save(frames, size, 0);
#else
	return 0;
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
