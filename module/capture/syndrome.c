// SPDX-License-Identifier: GPL-2.0
#include <linux/llist.h>

#include "base/workqueue.h"
#include "capture/query.h"
#include "capture/syndrome.h"
#include "device/provider.h"

/* The adapter knows the others by another number, or not as one QP. */
static bool has_adapter_number(const struct qperr_record *rec)
{
	return rec->facts.type != IB_QPT_SMI && rec->facts.type != IB_QPT_GSI &&
	       rec->facts.type != IB_QPT_RAW_PACKET;
}

static bool claim_query(struct qperr_record *rec)
{
	unsigned long flags;
	bool ours;

	if (!qperr_record_lock(rec, flags))
		return false;
	ours = rec->syndrome.state == QPERR_SYNDROME_UNASKED && !rec->teardown.destroying;
	if (ours)
		rec->syndrome.state = QPERR_SYNDROME_ASKING;
	qperr_record_unlock(rec, flags);
	return ours;
}

static void keep_syndrome(struct qperr_record *rec, const struct rdma_qperr_syndrome *answer)
{
	struct qperr_cause cause = { .kind = QPERR_CAUSE_SYNDROME, .found = true };
	bool explains = answer->syndrome && answer->status != IB_WC_WR_FLUSH_ERR;

	lockdep_assert_held(&rec->lock);
	if (!explains && !rec->facts.id)
		return;
	rec->facts.syndrome = *answer;
	rec->facts.has_syndrome = true;
	if (!explains)
		return;
	cause.time = qperr_record_event(rec, QPERR_EV_SYNDROME, answer->syndrome, 0);
	qperr_record_fail(rec, &cause);
}

static void conclude(struct qperr_record *rec, enum qperr_note why_not,
		     const struct rdma_qperr_syndrome *answer)
{
	raw_spin_lock_irq(&rec->lock);
	/* The number may have been another QP's by the time the firmware looked. */
	if (rec->teardown.destroying || rec->ended)
		why_not = QPERR_NOTE_SYNDROME_TOO_LATE;
	if (why_not == QPERR_NOTES)
		keep_syndrome(rec, answer);
	else if (rec->facts.id)
		rec->facts.notes |= BIT(why_not);
	rec->syndrome.state = rec->facts.id ? QPERR_SYNDROME_DONE : QPERR_SYNDROME_UNASKED;
	raw_spin_unlock_irq(&rec->lock);
}

/* Not inlined, so that the sample is off the stack before the driver runs. */
noinline void qperr_syndrome_read(struct qperr_record *rec, enum qperr_query_class class)
{
	struct rdma_qperr_provider *provider;
	struct qperr_sample sample;
	bool answered;

	might_sleep();
	provider = qperr_provider_get(rec->dev);
	if (!provider)
		return;
	if (has_adapter_number(rec) && claim_query(rec)) {
		answered = qperr_query_provider(rec, provider, class, &sample);
		conclude(rec, answered ? QPERR_NOTES : sample.why_none, &sample.syndrome);
	}
	qperr_provider_put(rec->dev);
}

void qperr_syndrome_work(struct work_struct *work)
{
	struct qperr_device *dev = container_of(work, struct qperr_device, syndrome.work);
	struct llist_node *oldest = llist_reverse_order(llist_del_all(&dev->syndrome.requests));
	struct qperr_record *rec, *next;

	llist_for_each_entry_safe(rec, next, oldest, syndrome.link) {
		qperr_syndrome_read(rec, QPERR_QUERY_BACKGROUND);
		qperr_record_put(rec);
		cond_resched();
	}
}

/* At most once for a record, whose reference keeps the device and its work item. */
void qperr_syndrome_request(struct qperr_record *rec)
{
	struct qperr_device *dev = rec->dev;

	if (!READ_ONCE(dev->provider.ops) || READ_ONCE(rec->ended))
		return;
	llist_add(&qperr_record_get(rec)->syndrome.link, &dev->syndrome.requests);
	queue_work(qperr_wq, &dev->syndrome.work);
}
