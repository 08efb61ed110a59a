// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/ulp.h"
#include "capture/motive.h"

/* The teardown comes from the same task, or from a work item. */
#define MOTIVE_HOLDS_NS (30ULL * NSEC_PER_SEC)
#define MAX_MOTIVES 256

static struct slot {
	const void *object;
	struct qperr_motive motive;
} slots[MAX_MOTIVES];

static DEFINE_RAW_SPINLOCK(motives_lock);
static u64 last_left;

void qperr_motive_leave(const void *object, const struct qperr_motive *motive)
{
	struct slot *slot, *chosen = slots;
	unsigned long flags;

	raw_spin_lock_irqsave(&motives_lock, flags);
	for (slot = slots; slot < slots + MAX_MOTIVES && chosen->object != object; slot++) {
		if (slot->object == object || slot->motive.cause.time < chosen->motive.cause.time)
			chosen = slot;
	}
	*chosen = (struct slot){ object, *motive };
	WRITE_ONCE(last_left, motive->cause.time);
	raw_spin_unlock_irqrestore(&motives_lock, flags);
}

void qperr_motive_take(struct qperr_record *rec, const struct ib_qp *qp,
		       struct qperr_motive *motive)
{
	const void *object;
	struct slot *slot;
	u64 since;

	if (!rec->ulp || !rec->ulp->find_object || !READ_ONCE(last_left))
		return;
	/* An older one was left for another connection, or for another object at that address. */
	since = max(qperr_now(), MOTIVE_HOLDS_NS) - MOTIVE_HOLDS_NS;
	since = max(since, rec->facts.created);
	object = READ_ONCE(last_left) > since ? rec->ulp->find_object(qp) : NULL;
	if (!object)
		return;
	raw_spin_lock_irq(&motives_lock);
	for (slot = slots; slot < slots + MAX_MOTIVES; slot++) {
		if (!slot->object || (slot->object != object && slot->object != qp->qp_context))
			continue;
		if (slot->motive.cause.time > since && !motive->cause.kind)
			*motive = slot->motive;
		*slot = (struct slot){};
	}
	raw_spin_unlock_irq(&motives_lock);
}
