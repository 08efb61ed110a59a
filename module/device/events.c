// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "device/device.h"
#include "device/events.h"

struct qperr_device_events qperr_deviceless_events = {
	.lock = __RAW_SPIN_LOCK_UNLOCKED(qperr_deviceless_events.lock),
};

void qperr_device_events_init(struct qperr_device_events *events)
{
	raw_spin_lock_init(&events->lock);
}

static int ring_for(const struct qperr_device_event *entry)
{
	if (entry->kind == QPERR_DEV_EV_QUEUE_ERROR)
		return QPERR_EVENTS_USER;
	if (entry->kind != QPERR_DEV_EV_CM_EVENT && entry->kind != QPERR_DEV_EV_REJECT_SENT)
		return QPERR_EVENTS_DEVICE;
	return entry->who.user ? QPERR_EVENTS_USER : QPERR_EVENTS_KERNEL;
}

static bool repeats(const struct qperr_device_event *old, const struct qperr_device_event *entry)
{
	/* The service is named by our port when we refuse, and by the peer's when we call. */
	bool same_service = entry->kind == QPERR_DEV_EV_REJECT_SENT ?
				    old->local.port == entry->local.port :
				    old->peer.port == entry->peer.port;

	return !old->fold_ended && old->kind == entry->kind && old->code == entry->code &&
	       old->status == entry->status && same_service &&
	       entry->time < old->last_repeat + QPERR_FOLD_WINDOW_NS &&
	       old->who.uid == entry->who.uid && !strcmp(old->who.name, entry->who.name) &&
	       !memcmp(old->peer.bytes, entry->peer.bytes, sizeof(old->peer.bytes)) &&
	       !memcmp(old->reject.data, entry->reject.data, sizeof(old->reject.data));
}

static bool fold(struct qperr_device_event *entries, const struct qperr_device_event *entry)
{
	struct qperr_device_event *old;

	for (old = entries; old < entries + QPERR_EVENTS_RING_SIZE; old++) {
		if (repeats(old, entry)) {
			old->repeats++;
			old->last_repeat = entry->time;
			return true;
		}
	}
	return false;
}

/* In a full ring, the oldest entry of the holder with the greatest weight. */
static struct qperr_device_event *entry_to_drop(struct qperr_device_event *entries, u64 now)
{
	struct qperr_device_event *entry, *other, *chosen = NULL;
	struct qperr_device_event *end = entries + QPERR_EVENTS_RING_SIZE;
	u64 weight, greatest = 0;
	unsigned int items;

	for (entry = entries; entry < end; entry++) {
		for (other = entries, items = 0; other < end; other++) {
			if (other->who.uid != entry->who.uid)
				continue;
			if (other->last_repeat < entry->last_repeat)
				break;
			items++;
		}
		weight = qperr_share_weight(items, qperr_seconds(now - entry->last_repeat));
		if (other == end && weight > greatest) {
			greatest = weight;
			chosen = entry;
		}
	}
	return chosen;
}

struct qperr_device_event *qperr_device_events_slot(struct qperr_device *dev, int index, u64 now)
{
	struct qperr_device_events *events = dev ? &dev->events : &qperr_deviceless_events;
	typeof(events->rings[0]) *ring = &events->rings[index];

	lockdep_assert_held(&events->lock);
	if (ring->used < QPERR_EVENTS_RING_SIZE)
		return &ring->entries[ring->used++];
	if (dev)
		qperr_count(dev, QPERR_COUNT_EVENTS_LOST);
	return entry_to_drop(ring->entries, now);
}

void qperr_device_events_add(struct qperr_device *dev, struct qperr_device_event *entry)
{
	struct qperr_device_events *events = dev ? &dev->events : &qperr_deviceless_events;
	int index = ring_for(entry);
	unsigned long flags;

	raw_spin_lock_irqsave(&events->lock, flags);
	entry->time = qperr_now();
	entry->last_repeat = entry->time;
	entry->wall_offset = qperr_wall_offset();
	if (dev &&
	    (entry->kind == QPERR_DEV_EV_CM_EVENT || entry->kind == QPERR_DEV_EV_REJECT_SENT))
		WRITE_ONCE(dev->last_refusal, entry->time);

	if (index == QPERR_EVENTS_DEVICE || !fold(events->rings[index].entries, entry))
		*qperr_device_events_slot(dev, index, entry->time) = *entry;
	raw_spin_unlock_irqrestore(&events->lock, flags);
}

void qperr_device_events_end_folds(struct qperr_device *dev, const struct qperr_owner *owner,
				   const struct qperr_connection *connection)
{
	int index = owner->user ? QPERR_EVENTS_USER : QPERR_EVENTS_KERNEL;
	struct qperr_device_event *old, *entries = dev->events.rings[index].entries;

	raw_spin_lock_irq(&dev->events.lock);
	for (old = entries; old < entries + dev->events.rings[index].used; old++) {
		if (old->last_repeat < connection->established && old->who.uid == owner->uid &&
		    !strcmp(old->who.name, owner->name) &&
		    !memcmp(old->peer.bytes, connection->peer.bytes, sizeof(old->peer.bytes)))
			old->fold_ended = true;
	}
	raw_spin_unlock_irq(&dev->events.lock);
}

/* Copies up to QPERR_EVENTS_MAX_ENTRIES, in no order, and returns how many. */
unsigned int qperr_device_events_copy(struct qperr_device_events *events,
				      struct qperr_device_event *out)
{
	unsigned int index, used, count = 0;

	for (index = 0; index < QPERR_EVENTS_RINGS; index++) {
		raw_spin_lock_irq(&events->lock);
		used = events->rings[index].used;
		memcpy(out + count, events->rings[index].entries, used * sizeof(*out));
		raw_spin_unlock_irq(&events->lock);
		count += used;
	}
	return count;
}
