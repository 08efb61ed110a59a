// SPDX-License-Identifier: GPL-2.0
#include <linux/limits.h>

#include "rules/ring.h"

void qperr_ring_init(struct qperr_ring *ring, struct qperr_event *events, unsigned int size)
{
	*ring = (struct qperr_ring){ .size = size, .newest = size - 1, .events = events };
}

bool qperr_ring_newest_is(const struct qperr_ring *ring, u8 kind, u8 code)
{
	const struct qperr_event *newest = &ring->events[ring->newest];

	return ring->used && newest->kind == kind && newest->code == code;
}

/* Counts more flushes in the newest event, if that is a flush with room for them. */
bool qperr_ring_extend_flush(struct qperr_ring *ring, u32 count)
{
	struct qperr_event *newest = &ring->events[ring->newest];

	if (!qperr_ring_newest_is(ring, QPERR_EV_FLUSH, 0) ||
	    count > (u32)(S32_MAX - newest->value))
		return false;
	newest->value += count;
	return true;
}

/* A run of equal events takes one entry, which has the time of the first. */
void qperr_ring_add(struct qperr_ring *ring, const struct qperr_event *event)
{
	struct qperr_event *newest = &ring->events[ring->newest];

	if (event->kind == QPERR_EV_FLUSH) {
		if (qperr_ring_extend_flush(ring, event->value))
			return;
	} else if (qperr_ring_newest_is(ring, event->kind, event->code) &&
		   newest->value == event->value && newest->repeats < U16_MAX) {
		newest->repeats++;
		return;
	}

	if (++ring->newest == ring->size)
		ring->newest = 0;
	ring->events[ring->newest] = *event;
	if (ring->used < ring->size)
		ring->used++;
	else if (ring->lost < U32_MAX)
		ring->lost++;
}

/* Copies ring->used events, in the order in which they were added. */
void qperr_ring_copy(const struct qperr_ring *ring, struct qperr_event *out)
{
	unsigned int at = ring->used < ring->size ? ring->size - 1 : ring->newest;
	unsigned int i;

	for (i = 0; i < ring->used; i++) {
		if (++at == ring->size)
			at = 0;
		out[i] = ring->events[at];
	}
}

/* Some events are added late. Stable, and linear on the usual input, which is in order. */
void qperr_events_sort(struct qperr_event *events, unsigned int count)
{
	unsigned int i, at;

	for (i = 1; i < count; i++) {
		struct qperr_event event = events[i];

		for (at = i; at && events[at - 1].time > event.time; at--)
			events[at] = events[at - 1];
		events[at] = event;
	}
}
