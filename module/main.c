// SPDX-License-Identifier: GPL-2.0
/* A flight recorder for RDMA queue pairs: loading and unloading. */
#include <linux/module.h>

#include "capture/syndrome.h"
#include "client.h"
#include "compat/compat.h"
#include "device/device.h"
#include "hooks/verbs.h"
#include "main.h"
#include "output/announce.h"
#include "output/debugfs.h"
#include "output/sysfs.h"
#include "probe/by_address.h"
#include "probe/by_name.h"
#include "probe/tracepoints.h"
#include "record/backlog.h"
#include "record/fold.h"
#include "record/live.h"
#include "record/stack.h"
#include "record/store.h"

struct qperr_losses qperr_lost;
struct workqueue_struct *qperr_wq;

static int module_changed(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *mod = data;

	if (state == MODULE_STATE_LIVE) {
		qperr_named_module_live(mod);
	} else if (state == MODULE_STATE_GOING) {
		qperr_named_module_going(mod);
		qperr_learnt_module_going(mod);
		qperr_stack_forget_all();
	}
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = { .notifier_call = module_changed };

static int __init start_hooks(void)
{
	int err = register_module_notifier(&module_notifier);

	if (err)
		return err;
	qperr_named_attach();
	qperr_tracepoints_attach();
	return 0;
}

static void stop_hooks(void)
{
	qperr_tracepoints_detach();
	qperr_named_detach();
	qperr_learnt_detach();
	unregister_module_notifier(&module_notifier);
}

/* No hook runs any more. */
static void forget_everything(void)
{
	qperr_backlog_flush();
	qperr_syndrome_flush();
	qperr_backlog_exit();
	qperr_named_exit();
	qperr_announce_exit();
	qperr_fold_clear();
	qperr_store_clear();
	qperr_stack_forget_all();
	qperr_device_forget_all();
}

static int __init qperr_init(void)
{
	int err;

	qperr_store_init();
	qperr_wq = alloc_workqueue(KBUILD_MODNAME, WQ_UNBOUND, 0);
	if (!qperr_wq)
		return -ENOMEM;
	err = qperr_live_init();
	if (err)
		goto destroy_workqueue;
	err = qperr_debugfs_init();
	if (err)
		goto exit_live;
	err = qperr_sysfs_init();
	if (err)
		goto exit_debugfs;
	err = start_hooks();
	if (err)
		goto exit_sysfs;
	err = qperr_client_register();
	if (err)
		goto stop_hooks;

	if (!QPERR_CAN_UNLOAD) {
		pr_notice("a preemptible kernel without CONFIG_TASKS_RCU: staying loaded\n");
		__module_get(THIS_MODULE);
	}
	return 0;

stop_hooks:
	qperr_verbs_wait_for_callers();
	stop_hooks();
	forget_everything();
exit_sysfs:
	qperr_sysfs_exit();
exit_debugfs:
	qperr_debugfs_exit();
exit_live:
	qperr_live_exit();
destroy_workqueue:
	destroy_workqueue(qperr_wq);
	rcu_barrier();
	return err;
}

static void __exit qperr_exit(void)
{
	qperr_client_unwrap_all();
	qperr_verbs_wait_for_callers();
	stop_hooks();
	qperr_client_unregister();
	forget_everything();
	qperr_sysfs_exit();
	qperr_debugfs_exit();
	qperr_live_exit();
	destroy_workqueue(qperr_wq);
	rcu_barrier();
}

module_init(qperr_init);
module_exit(qperr_exit);

MODULE_DESCRIPTION("Flight recorder for RDMA queue pairs");
MODULE_LICENSE("GPL");
MODULE_VERSION(QPERR_VERSION);
