// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <linux/tracepoint.h>

#include "compat/compat.h"
#include "probe/hook.h"
#include "probe/tracepoints.h"

static void fail(struct qperr_hook *hook, void *err)
{
	if (hook->on_trace)
		qperr_hook_set_result(hook, *(int *)err);
}

#ifdef CONFIG_TRACEPOINTS

static bool following_modules;

static void attach_if_named(struct qperr_hook *hook, void *context)
{
	struct tracepoint *tracepoint = context;

	if (!hook->on_trace || hook->attached || strcmp(hook->name, tracepoint->name))
		return;
	hook->tracepoint = tracepoint;
	qperr_hook_set_result(hook, tracepoint_probe_register(tracepoint, hook->on_trace, NULL));
}

static void offer(struct tracepoint *tracepoint, void *hook)
{
	attach_if_named(hook, tracepoint);
}

static void attach_in_kernel(struct qperr_hook *hook, void *unused)
{
	if (!hook->on_trace || (hook->module && !hook->built_in))
		return;
	if (!hook->module)
		hook->error = -ENOENT;
	for_each_kernel_tracepoint(offer, hook);
}

/* Of one module, or of all if @mod is NULL. */
static void detach(struct qperr_hook *hook, void *context)
{
	const struct module *mod = context;

	if (!hook->on_trace || (mod && !qperr_hook_is_in(hook, mod)))
		return;
	if (hook->attached)
		tracepoint_probe_unregister(hook->tracepoint, hook->on_trace, NULL);
	hook->attached = false;
	hook->error = 0;
}

static void attach_in_module(struct qperr_hook *hook, void *context)
{
	const struct module *mod = context;
	unsigned int i;

	if (!hook->on_trace || !qperr_hook_is_in(hook, mod))
		return;
	hook->error = -ENOENT;
	for (i = 0; i < mod->num_tracepoints; i++)
		attach_if_named(hook, qperr_module_tracepoint(mod, i));
}

static int module_changed(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *mod = ((struct tp_module *)data)->mod;

	if (state == MODULE_STATE_COMING)
		qperr_hooks_for_each(attach_in_module, mod);
	else if (state == MODULE_STATE_GOING)
		qperr_hooks_for_each(detach, mod);
	return NOTIFY_DONE;
}

static struct notifier_block notifier = { .notifier_call = module_changed };

void qperr_tracepoints_attach(void)
{
	int err = register_tracepoint_module_notifier(&notifier);

	following_modules = !err;
	if (err)
		qperr_hooks_for_each(fail, &err);
	qperr_hooks_for_each(attach_in_kernel, NULL);
}

void qperr_tracepoints_detach(void)
{
	if (following_modules)
		unregister_tracepoint_module_notifier(&notifier);
	qperr_hooks_for_each(detach, NULL);
	tracepoint_synchronize_unregister();
}

#else

void qperr_tracepoints_attach(void)
{
	int err = -EOPNOTSUPP;

	qperr_hooks_for_each(fail, &err);
}

void qperr_tracepoints_detach(void)
{
}

#endif
