// SPDX-License-Identifier: GPL-2.0
#include "rules/ring.h"

void qperr_ring_init(struct qperr_ring *ring, struct qperr_event *events, unsigned int size)
{
	*ring = (struct qperr_ring){ .size = size, .newest = size - 1, .events = events };
}

/* A run of equal events takes one entry, which has the time of the first. */
void qperr_ring_add(struct qperr_ring *ring, const struct qperr_event *event)
{
	struct qperr_event *newest = &ring->events[ring->newest];

	if (qperr_ring_newest_is(ring, event->kind, event->code) && newest->value == event->value &&
	    newest->repeats < U16_MAX)
		newest->repeats++;
	else
		*qperr_ring_advance(ring) = *event;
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
