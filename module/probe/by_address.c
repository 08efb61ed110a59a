// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

#include "base/losses.h"
#include "base/workqueue.h"
#include "compat/compat.h"
#include "probe/by_address.h"

#define MAX_CALLBACKS 48

enum callback_state {
	CALLBACK_WAITING,
	CALLBACK_ATTACHED,
	CALLBACK_FAILED
};

struct callback {
	kprobe_pre_handler_t on_entry;
	struct kprobe probe;
	enum callback_state state;
};

/* A slot is taken under the lock. All else, its release too, needs the mutex. */
static DEFINE_RAW_SPINLOCK(slots_lock);
static DEFINE_MUTEX(callbacks_mutex);
static const void *functions[MAX_CALLBACKS];
static struct callback callbacks[MAX_CALLBACKS];
static unsigned int slots_used;
static atomic_t waiting;
static bool stopped;

static void attach(struct callback *callback, const void *function)
{
	int err = -EOPNOTSUPP;

	memset(&callback->probe, 0, sizeof(callback->probe));
	callback->probe.addr = (kprobe_opcode_t *)function;
	callback->probe.pre_handler = callback->on_entry;
	if (QPERR_HAVE_KPROBES)
		err = register_kprobe(&callback->probe);
	callback->state = err ? CALLBACK_FAILED : CALLBACK_ATTACHED;
	atomic_dec(&waiting);
}

static const void *function_in(unsigned int slot)
{
	/* Pairs with qperr_by_address_add(). */
	return smp_load_acquire(&functions[slot]);
}

void qperr_by_address_attach_now(void)
{
	unsigned int slot;

	might_sleep();
	if (!atomic_read(&waiting))
		return;
	mutex_lock(&callbacks_mutex);
	for (slot = 0; slot < MAX_CALLBACKS && !stopped; slot++) {
		if (function_in(slot) && callbacks[slot].state == CALLBACK_WAITING)
			attach(&callbacks[slot], functions[slot]);
	}
	mutex_unlock(&callbacks_mutex);
}

static void attach_later(struct work_struct *work)
{
	qperr_by_address_attach_now();
}

static DECLARE_WORK(attach_work, attach_later);

static unsigned int find_slot(const void *function)
{
	unsigned int slot, used = READ_ONCE(slots_used);

	for (slot = 0; slot < used && READ_ONCE(functions[slot]) != function; slot++)
		;
	return slot < used ? slot : MAX_CALLBACKS;
}

static void take_slot(const void *function, kprobe_pre_handler_t on_entry)
{
	unsigned int slot = min(find_slot(NULL), slots_used);

	if (slot == MAX_CALLBACKS) {
		atomic_long_inc(&qperr_lost.handlers);
		return;
	}
	callbacks[slot].on_entry = on_entry;
	callbacks[slot].state = CALLBACK_WAITING;
	atomic_inc(&waiting);
	/* Pairs with function_in(). */
	smp_store_release(&functions[slot], function);
	WRITE_ONCE(slots_used, max(slots_used, slot + 1));
	queue_work(qperr_wq, &attach_work);
}

void qperr_by_address_add(const void *function, kprobe_pre_handler_t on_entry)
{
	unsigned long flags;

	if (!function || find_slot(function) < MAX_CALLBACKS)
		return;
	raw_spin_lock_irqsave(&slots_lock, flags);
	if (!stopped && find_slot(function) == MAX_CALLBACKS)
		take_slot(function, on_entry);
	raw_spin_unlock_irqrestore(&slots_lock, flags);
}

static void release(unsigned int slot)
{
	struct callback *callback = &callbacks[slot];

	if (callback->state == CALLBACK_ATTACHED) {
		unregister_kprobe(&callback->probe);
		atomic_long_add(callback->probe.nmissed, &qperr_lost.probes);
	} else if (callback->state == CALLBACK_WAITING) {
		atomic_dec(&waiting);
	}
	raw_spin_lock_irq(&slots_lock);
	WRITE_ONCE(functions[slot], NULL);
	raw_spin_unlock_irq(&slots_lock);
}

/* Those in one module, or all if @mod is NULL. */
static void release_all(const struct module *mod)
{
	unsigned int slot;

	mutex_lock(&callbacks_mutex);
	for (slot = 0; slot < MAX_CALLBACKS; slot++) {
		if (function_in(slot) &&
		    (!mod || within_module((unsigned long)functions[slot], mod)))
			release(slot);
	}
	mutex_unlock(&callbacks_mutex);
}

void qperr_by_address_module_going(const struct module *mod)
{
	might_sleep();
	release_all(mod);
}

void qperr_by_address_detach(void)
{
	might_sleep();
	raw_spin_lock_irq(&slots_lock);
	stopped = true;
	raw_spin_unlock_irq(&slots_lock);
	cancel_work_sync(&attach_work);
	release_all(NULL);
}

static unsigned int count(enum callback_state state, unsigned long *missed)
{
	unsigned int slot, total = 0;

	mutex_lock(&callbacks_mutex);
	for (slot = 0; slot < MAX_CALLBACKS; slot++) {
		if (function_in(slot) && callbacks[slot].state == state) {
			*missed += callbacks[slot].probe.nmissed;
			total++;
		}
	}
	mutex_unlock(&callbacks_mutex);
	return total;
}

unsigned long qperr_by_address_missed(void)
{
	unsigned long missed = 0;

	count(CALLBACK_ATTACHED, &missed);
	return missed;
}

ssize_t qperr_by_address_show(char *page)
{
	unsigned long missed = 0;
	unsigned int failed = count(CALLBACK_FAILED, &missed);

	if (!QPERR_HAVE_KPROBES)
		return sysfs_emit(page, "failed: this kernel has no kprobes\n");
	if (failed)
		return sysfs_emit(page, "failed: %u callbacks cannot be probed\n", failed);
	if (atomic_read(&waiting))
		return sysfs_emit(page, "waiting: a callback is about to be probed\n");
	return sysfs_emit(page, "attached: %u callbacks\n", count(CALLBACK_ATTACHED, &missed));
}
