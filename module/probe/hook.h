/* SPDX-License-Identifier: GPL-2.0 */
/* A place in another module where we listen. Each has a status file in sysfs. */
#ifndef RDMA_QPERR_PROBE_HOOK_H
#define RDMA_QPERR_PROBE_HOOK_H

#include <linux/kobject.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <rdma/ib_verbs.h>

struct qperr_hook {
	const char *name; /* of the function or tracepoint */
	const char *module; /* NULL for a function that is there for as long as we are */
	bool built_in;
	bool optional; /* it need not exist on every kernel */

	/* One of these three. */
	kprobe_pre_handler_t on_entry;
	kretprobe_handler_t on_return; /* its data holds the function's first argument */
	void *on_trace;

	/* Optional with on_return: fills that many bytes of data instead; 1 skips it. */
	kretprobe_handler_t before_return;
	size_t saves;

	/* If set, armed only while a process has a QP on this driver. */
	enum rdma_driver_id for_users_of;

	/* The rest is under qperr_hooks_mutex. */
	struct kretprobe probe;
	struct tracepoint *tracepoint;
	struct kobj_attribute status;
	char status_name[48];
	int error;
	bool attached;
	bool armed;
};

static inline bool qperr_hook_is_in(const struct qperr_hook *hook, const struct module *mod)
{
	return hook->module && !strcmp(hook->module, mod->name);
}

extern struct mutex qperr_hooks_mutex;

/* @all ends with NULL, and each table with an entry that has no name. */
void qperr_hooks_init(struct qperr_hook *const *all);

/* Takes qperr_hooks_mutex. */
void qperr_hooks_for_each(void (*visit)(struct qperr_hook *hook, void *context), void *context);
void qperr_hook_set_result(struct qperr_hook *hook, int err);

#endif
