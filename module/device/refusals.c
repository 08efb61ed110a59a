// SPDX-License-Identifier: GPL-2.0
#include <linux/hash.h>
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>

#include "base/clock.h"
#include "base/workqueue.h"
#include "compat/compat.h"
#include "device/device.h"
#include "device/refusals.h"

/* How long a process that lives on has to succeed, before its refusal is announced. */
#define GRACE_NS (5ULL * NSEC_PER_SEC)
#define LOOK_INTERVAL (HZ / 5)
#define FILTER_BITS 10

static struct delayed_work *announcer;
/* Counts the open refusals by process and kind, so that a healthy call reads one word. */
static atomic_t open_counts[1 << FILTER_BITS];
static atomic64_t last_id;

static struct qperr_device_event *first_of(struct qperr_device *dev)
{
	return dev->events.rings[QPERR_EVENTS_REFUSALS].entries;
}

static struct qperr_device_event *end_of(struct qperr_device *dev)
{
	return first_of(dev) + dev->events.rings[QPERR_EVENTS_REFUSALS].used;
}

static atomic_t *open_count(pid_t pid, u8 kind)
{
	return &open_counts[hash_32((u32)pid << 4 | kind, FILTER_BITS)];
}

static void set_outcome(struct qperr_device_event *entry, enum qperr_outcome outcome)
{
	atomic_add((outcome == QPERR_OUTCOME_OPEN) - (entry->refusal.outcome == QPERR_OUTCOME_OPEN),
		   open_count(entry->who.pid, entry->kind));
	entry->refusal.outcome = outcome;
}

static bool stands(const struct qperr_device_event *entry)
{
	return entry->refusal.outcome == QPERR_OUTCOME_OPEN ||
	       entry->refusal.outcome == QPERR_OUTCOME_FINAL;
}

static bool repeats(const struct qperr_device_event *old, const struct qperr_device_event *entry)
{
	/* What was announced, and then mended, keeps its own entry. */
	if (old->refusal.id && !stands(old))
		return false;
	return old->kind == entry->kind && old->refusal.object == entry->refusal.object &&
	       old->who.pid == entry->who.pid && old->who.start_time == entry->who.start_time &&
	       old->who.uid == entry->who.uid && !strcmp(old->who.name, entry->who.name) &&
	       old->refusal.error == entry->refusal.error &&
	       old->refusal.kind == entry->refusal.kind &&
	       old->refusal.exceeded == entry->refusal.exceeded &&
	       entry->time < old->last_repeat + QPERR_FOLD_WINDOW_NS;
}

static struct qperr_device_event *find_earlier(struct qperr_device *dev,
					       const struct qperr_device_event *entry)
{
	struct qperr_device_event *old;

	for (old = first_of(dev); old < end_of(dev); old++) {
		if (repeats(old, entry))
			return old;
	}
	return NULL;
}

/* The holder that must give way loses a mere try before a refusal that stands. */
static struct qperr_device_event *make_room(struct qperr_device *dev, u64 now)
{
	struct qperr_device_event *other, *slot;

	slot = qperr_device_events_slot(dev, QPERR_EVENTS_REFUSALS, now);
	for (other = first_of(dev); other < end_of(dev); other++) {
		if (stands(slot) && !stands(other) && other->who.uid == slot->who.uid)
			slot = other;
	}
	set_outcome(slot, QPERR_OUTCOME_NONE);
	return slot;
}

void qperr_refusals_add(struct qperr_device *dev, struct qperr_device_event *entry)
{
	bool counts = entry->refusal.exceeded && entry->who.user;
	struct qperr_device_event *slot;
	unsigned long flags;

	raw_spin_lock_irqsave(&dev->events.lock, flags);
	entry->time = qperr_now();
	entry->last_repeat = entry->time;
	entry->wall_offset = qperr_wall_offset();
	slot = find_earlier(dev, entry);
	entry->repeats = slot ? slot->repeats + 1 : 0;
	if (slot && slot->refusal.outcome != QPERR_OUTCOME_MENDED) {
		slot->repeats = entry->repeats;
		slot->last_repeat = entry->time;
	} else {
		slot = slot ?: make_room(dev, entry->time);
		*slot = *entry;
		set_outcome(slot, counts ? QPERR_OUTCOME_OPEN : QPERR_OUTCOME_NONE);
	}
	raw_spin_unlock_irqrestore(&dev->events.lock, flags);
	if (counts)
		queue_delayed_work(qperr_wq, announcer, LOOK_INTERVAL);
}

bool qperr_refusals_may_be_open(enum qperr_device_event_kind kind)
{
	return atomic_read(open_count(task_tgid_nr(current), kind));
}

static bool is_current(const struct qperr_owner *owner)
{
	return owner->pid == task_tgid_nr(current) &&
	       owner->start_time == qperr_task_start_time(current->group_leader);
}

/* On any device: a program that is denied one adapter may go on with another. */
void qperr_refusals_mend(enum qperr_device_event_kind kind, u16 object)
{
	struct qperr_device_event *old;
	struct qperr_device *dev;
	unsigned long flags;

	if (likely(!qperr_refusals_may_be_open(kind)))
		return;
	rcu_read_lock();
	list_for_each_entry_rcu(dev, &qperr_devices, link) {
		raw_spin_lock_irqsave(&dev->events.lock, flags);
		for (old = first_of(dev); old < end_of(dev); old++) {
			if (old->refusal.outcome == QPERR_OUTCOME_OPEN && old->kind == kind &&
			    old->refusal.object == object && is_current(&old->who))
				set_outcome(old, QPERR_OUTCOME_MENDED);
		}
		raw_spin_unlock_irqrestore(&dev->events.lock, flags);
	}
	rcu_read_unlock();
}

static bool has_gone(const struct qperr_owner *owner)
{
	struct task_struct *task = pid_task(find_pid_ns(owner->pid, &init_pid_ns), PIDTYPE_PID);

	return !task || qperr_task_start_time(task) != owner->start_time ||
	       !atomic_read(&task->signal->live);
}

static bool take_due_of(struct qperr_device *dev, struct qperr_device_event *copy, bool all)
{
	struct qperr_device_event *entry, *due = NULL;

	raw_spin_lock_irq(&dev->events.lock);
	for (entry = first_of(dev); entry < end_of(dev); entry++) {
		if (entry->refusal.outcome == QPERR_OUTCOME_OPEN && has_gone(&entry->who))
			set_outcome(entry, QPERR_OUTCOME_FINAL);
		if (!stands(entry) || entry->refusal.id || (due && due->time < entry->time))
			continue;
		if (all || entry->refusal.outcome == QPERR_OUTCOME_FINAL ||
		    qperr_now() > entry->time + GRACE_NS)
			due = entry;
		else
			queue_delayed_work(qperr_wq, announcer, LOOK_INTERVAL);
	}
	if (due) {
		due->refusal.id = atomic64_inc_return(&last_id);
		*copy = *due;
	}
	raw_spin_unlock_irq(&dev->events.lock);
	return due;
}

struct qperr_device *qperr_refusals_take_due(struct qperr_device_event *copy, bool all)
{
	struct qperr_device *dev, *found = NULL;

	rcu_read_lock();
	list_for_each_entry_rcu(dev, &qperr_devices, link) {
		if (take_due_of(dev, copy, all) && kref_get_unless_zero(&dev->refs)) {
			found = dev;
			break;
		}
	}
	rcu_read_unlock();
	return found;
}

void qperr_refusals_init(struct delayed_work *work)
{
	announcer = work;
}

bool qperr_refusals_are_waiting(void)
{
	return announcer && work_busy(&announcer->work);
}

u64 qperr_last_refusal_id(void)
{
	return atomic64_read(&last_id);
}
