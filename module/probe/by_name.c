// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

#include "base/losses.h"
#include "base/workqueue.h"
#include "compat/compat.h"
#include "probe/by_name.h"
#include "probe/hook.h"

/* Arming patches kernel text, which is too dear to repeat for each short-lived QP. */
#define DISARM_DELAY HZ
#define MAX_CONCURRENT_RETURNS 256

/* By driver: 0 unless its probes are armed, and then one more than processes have QPs. */
static atomic_t users[RDMA_DRIVER_SIW + 1];
/* Held to move a count from or to 0, and to change what is wanted. */
static DEFINE_MUTEX(arming_mutex);
static bool wanted_for[RDMA_DRIVER_SIW + 1];
static unsigned long last_user_left;
static bool stopped; /* under qperr_hooks_mutex */

static int save_first_argument(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	unsigned long argument = qperr_argument(regs, 0);

	memcpy(instance->data, &argument, sizeof(argument));
	return 0;
}

static void update_arming(struct qperr_hook *hook, void *unused)
{
	bool wanted;

	if (!hook->attached || !hook->for_users_of)
		return;
	wanted = READ_ONCE(wanted_for[hook->for_users_of]);
	if (wanted == hook->armed)
		return;
	hook->error = wanted ? enable_kprobe(&hook->probe.kp) : disable_kprobe(&hook->probe.kp);
	if (!hook->error)
		hook->armed = wanted;
}

static int register_probe(struct qperr_hook *hook)
{
	struct kretprobe *probe = &hook->probe;

	if (!QPERR_HAVE_KPROBES)
		return -EOPNOTSUPP;
	memset(probe, 0, sizeof(*probe));
	probe->kp.symbol_name = hook->name;
	if (hook->for_users_of)
		probe->kp.flags = KPROBE_FLAG_DISABLED;
	if (hook->on_entry) {
		probe->kp.pre_handler = hook->on_entry;
		return register_kprobe(&probe->kp);
	}
	probe->entry_handler = hook->before_return ?: save_first_argument;
	probe->handler = hook->on_return;
	probe->data_size = hook->saves ?: sizeof(unsigned long);
	probe->maxactive = MAX_CONCURRENT_RETURNS;
	return register_kretprobe(probe);
}

static void attach(struct qperr_hook *hook)
{
	if (hook->on_trace || hook->attached || stopped)
		return;
	qperr_hook_set_result(hook, register_probe(hook));
	update_arming(hook, NULL);
}

static unsigned long missed_by(const struct qperr_hook *hook)
{
	return hook->attached ? hook->probe.kp.nmissed + hook->probe.nmissed : 0;
}

static void detach(struct qperr_hook *hook)
{
	if (hook->on_trace)
		return;
	atomic_long_add(missed_by(hook), &qperr_lost.probes);
	if (hook->attached && hook->on_entry)
		unregister_kprobe(&hook->probe.kp);
	else if (hook->attached)
		unregister_kretprobe(&hook->probe);
	hook->attached = false;
	hook->error = 0;
}

/* Looking for a symbol that is not there reads every module's table. */
static void attach_if_loaded(struct qperr_hook *hook, void *unused)
{
	struct kobject *module = NULL;

	if (hook->module && !(hook->built_in && QPERR_CAN_TRUST_IS_BUILTIN)) {
		module = kset_find_obj(THIS_MODULE->mkobj.kobj.kset, hook->module);
		if (!module)
			return;
		kobject_put(module);
	}
	attach(hook);
}

static void attach_if_in(struct qperr_hook *hook, void *mod)
{
	if (qperr_hook_is_in(hook, mod))
		attach(hook);
}

static void detach_if_in(struct qperr_hook *hook, void *mod)
{
	if (qperr_hook_is_in(hook, mod))
		detach(hook);
}

static void detach_for_good(struct qperr_hook *hook, void *unused)
{
	stopped = true;
	detach(hook);
}

static void disarm_unused(struct work_struct *work)
{
	unsigned int driver;

	if (time_before(jiffies, READ_ONCE(last_user_left) + DISARM_DELAY)) {
		queue_delayed_work(qperr_wq, to_delayed_work(work), DISARM_DELAY);
		return;
	}
	mutex_lock(&arming_mutex);
	for (driver = 0; driver < ARRAY_SIZE(users); driver++) {
		if (atomic_cmpxchg(&users[driver], 1, 0) == 1)
			WRITE_ONCE(wanted_for[driver], false);
	}
	qperr_hooks_for_each(update_arming, NULL);
	mutex_unlock(&arming_mutex);
}

static DECLARE_DELAYED_WORK(disarm_work, disarm_unused);

void qperr_by_name_attach(void)
{
	qperr_hooks_for_each(attach_if_loaded, NULL);
}

void qperr_by_name_detach(void)
{
	qperr_hooks_for_each(detach_for_good, NULL);
}

/* After the last record has ended. */
void qperr_by_name_exit(void)
{
	cancel_delayed_work_sync(&disarm_work);
}

void qperr_by_name_module_live(struct module *mod)
{
	qperr_hooks_for_each(attach_if_in, mod);
}

void qperr_by_name_module_going(struct module *mod)
{
	qperr_hooks_for_each(detach_if_in, mod);
}

void qperr_by_name_user_qp_added(enum rdma_driver_id driver)
{
	might_sleep();
	if (atomic_inc_not_zero(&users[driver]))
		return;
	mutex_lock(&arming_mutex);
	if (!atomic_inc_not_zero(&users[driver])) {
		WRITE_ONCE(wanted_for[driver], true);
		qperr_hooks_for_each(update_arming, NULL);
		atomic_set_release(&users[driver], 2);
	}
	mutex_unlock(&arming_mutex);
}

void qperr_by_name_user_qp_removed(enum rdma_driver_id driver)
{
	if (atomic_dec_return(&users[driver]) > 1)
		return;
	WRITE_ONCE(last_user_left, jiffies);
	queue_delayed_work(qperr_wq, &disarm_work, DISARM_DELAY);
}

static void add_missed(struct qperr_hook *hook, void *total)
{
	*(unsigned long *)total += missed_by(hook);
}

unsigned long qperr_by_name_missed(void)
{
	unsigned long total = 0;

	qperr_hooks_for_each(add_missed, &total);
	return total;
}
