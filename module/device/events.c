// SPDX-License-Identifier: GPL-2.0
#include "device/device.h"
#include "device/events.h"
#include "main.h"
#include "record/fold.h"

struct qperr_log qperr_deviceless_log = {
	.lock = __RAW_SPIN_LOCK_UNLOCKED(qperr_deviceless_log.lock),
};

void qperr_log_init(struct qperr_log *log)
{
	raw_spin_lock_init(&log->lock);
}

static int ring_for(const struct qperr_log_entry *entry)
{
	if (entry->kind == QPERR_LOG_QUEUE_ERROR)
		return QPERR_LOG_USER;
	if (entry->kind != QPERR_LOG_CM_EVENT && entry->kind != QPERR_LOG_REJECT_SENT)
		return QPERR_LOG_DEVICE;
	return entry->who.user ? QPERR_LOG_USER : QPERR_LOG_KERNEL;
}

static bool repeats(const struct qperr_log_entry *old, const struct qperr_log_entry *entry)
{
	/* The service is named by our port when we refuse, and by the peer's when we call. */
	bool same_service = entry->kind == QPERR_LOG_REJECT_SENT ?
				    old->local.port == entry->local.port :
				    old->peer.port == entry->peer.port;

	return old->kind == entry->kind && old->code == entry->code &&
	       old->status == entry->status && same_service &&
	       entry->time < old->last_repeat + QPERR_FOLD_WINDOW_NS &&
	       old->who.uid == entry->who.uid && !strcmp(old->who.name, entry->who.name) &&
	       !memcmp(old->peer.bytes, entry->peer.bytes, sizeof(old->peer.bytes)) &&
	       !memcmp(old->reject.data, entry->reject.data, sizeof(old->reject.data));
}

static bool fold(struct qperr_log_entry *entries, const struct qperr_log_entry *entry)
{
	struct qperr_log_entry *old;

	for (old = entries; old < entries + QPERR_LOG_RING_SIZE; old++) {
		if (repeats(old, entry)) {
			old->repeats++;
			old->last_repeat = entry->time;
			return true;
		}
	}
	return false;
}

void qperr_log_add(struct qperr_device *dev, struct qperr_log_entry *entry)
{
	struct qperr_log *log = dev ? &dev->log : &qperr_deviceless_log;
	int index = ring_for(entry);
	typeof(log->rings[0]) *ring = &log->rings[index];
	unsigned long flags;

	entry->time = qperr_now();
	entry->last_repeat = entry->time;
	entry->wall_offset = qperr_wall_offset();

	raw_spin_lock_irqsave(&log->lock, flags);
	if (index == QPERR_LOG_DEVICE || !fold(ring->entries, entry)) {
		if (dev && ring->added >= QPERR_LOG_RING_SIZE)
			qperr_count(dev, QPERR_COUNT_EVENTS_LOST);
		ring->entries[ring->added++ % QPERR_LOG_RING_SIZE] = *entry;
	}
	raw_spin_unlock_irqrestore(&log->lock, flags);
}

/* Copies up to QPERR_LOG_MAX_ENTRIES, in no order, and returns how many. */
unsigned int qperr_log_copy(struct qperr_log *log, struct qperr_log_entry *out)
{
	unsigned int index, used, count = 0;

	for (index = 0; index < QPERR_LOG_RINGS; index++) {
		raw_spin_lock_irq(&log->lock);
		used = min_t(u64, log->rings[index].added, QPERR_LOG_RING_SIZE);
		memcpy(out + count, log->rings[index].entries, used * sizeof(*out));
		raw_spin_unlock_irq(&log->lock);
		count += used;
	}
	return count;
}
