// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/workqueue.h"
#include "device/device.h"
#include "device/pending.h"

void qperr_pending_init(struct qperr_pending *pending)
{
	mutex_init(&pending->deliver_mutex);
	raw_spin_lock_init(&pending->lock);
}

static void set_open(struct qperr_pending *pending, bool open)
{
	raw_spin_lock_irq(&pending->lock);
	pending->open = open;
	raw_spin_unlock_irq(&pending->lock);
}

void qperr_pending_open(struct qperr_device *dev)
{
	set_open(&dev->pending, true);
}

void qperr_pending_close(struct qperr_device *dev)
{
	set_open(&dev->pending, false);
	cancel_work_sync(&dev->pending.work);
}

static bool is_pending(const struct qperr_pending *pending, const struct qperr_queue_error *error)
{
	const struct qperr_queue_error *old;

	for (old = pending->errors; old < pending->errors + pending->count; old++) {
		if (old->type == error->type && old->key == error->key &&
		    old->fault.number == error->fault.number)
			return true;
	}
	return false;
}

void qperr_pending_add(struct qperr_device *dev, struct qperr_queue_error *error)
{
	struct qperr_pending *pending = &dev->pending;
	unsigned long flags;

	error->time = qperr_now();
	raw_spin_lock_irqsave(&pending->lock, flags);
	if (pending->open && !is_pending(pending, error)) {
		if (pending->count < QPERR_MAX_QUEUE_ERRORS) {
			pending->errors[pending->count] = *error;
			WRITE_ONCE(pending->count, pending->count + 1);
			queue_work(qperr_wq, &pending->work);
		} else {
			qperr_count(dev, QPERR_COUNT_EVENTS_LOST);
		}
	}
	raw_spin_unlock_irqrestore(&pending->lock, flags);
}

bool qperr_pending_peek(struct qperr_device *dev, struct qperr_queue_error *error)
{
	struct qperr_pending *pending = &dev->pending;
	bool any;

	lockdep_assert_held(&pending->deliver_mutex);
	raw_spin_lock_irq(&pending->lock);
	any = pending->count;
	*error = pending->errors[0];
	raw_spin_unlock_irq(&pending->lock);
	return any;
}

void qperr_pending_drop_first(struct qperr_device *dev)
{
	struct qperr_pending *pending = &dev->pending;

	lockdep_assert_held(&pending->deliver_mutex);
	raw_spin_lock_irq(&pending->lock);
	WRITE_ONCE(pending->count, pending->count - 1);
	memmove(pending->errors, pending->errors + 1, pending->count * sizeof(pending->errors[0]));
	raw_spin_unlock_irq(&pending->lock);
}
