// SPDX-License-Identifier: GPL-2.0
#include <linux/llist.h>
#include <linux/sched/mm.h>

#include "base/params.h"
#include "capture/syndrome.h"
#include "device/provider.h"
#include "main.h"

static LLIST_HEAD(requests);

/* The adapter knows the others by another number, or not as one QP. */
static bool has_adapter_number(const struct qperr_record *rec)
{
	return rec->facts.type != IB_QPT_SMI && rec->facts.type != IB_QPT_GSI &&
	       rec->facts.type != IB_QPT_RAW_PACKET;
}

static bool claim(struct qperr_record *rec)
{
	unsigned long flags;
	bool ours;

	if (!qperr_record_lock(rec, flags))
		return false;
	ours = rec->syndrome_state == QPERR_SYNDROME_UNASKED && !rec->expiring;
	if (ours)
		rec->syndrome_state = QPERR_SYNDROME_ASKING;
	qperr_record_unlock(rec, flags);
	return ours;
}

/* Returns the note that says why there is no answer, or QPERR_NOTES if there is one. */
static enum qperr_note ask(struct rdma_qperr_provider *provider, struct qperr_record *rec,
			   struct rdma_qperr_syndrome *answer)
{
	struct qperr_device *dev = rec->dev;
	unsigned int noio;
	u64 began;
	int err;

	if (!qperr_param(query))
		return QPERR_NOTE_QUERY_OFF;
	began = qperr_query_begin(dev);
	if (!began)
		return READ_ONCE(dev->gate.fatal) ? QPERR_NOTE_SYNDROME_FATAL :
						    QPERR_NOTE_SYNDROME_SKIPPED;
	noio = memalloc_noio_save();
	err = provider->query(dev->provider_context, rec->facts.qpn, answer);
	memalloc_noio_restore(noio);
	qperr_query_end(dev, began, err && err != -EOPNOTSUPP && err != -ENOENT);

	switch (err) {
	case 0:
		return QPERR_NOTES;
	case -EOPNOTSUPP:
		return QPERR_NOTE_SYNDROME_UNSUPPORTED;
	case -ENODEV:
		return QPERR_NOTE_SYNDROME_FATAL;
	case -ENOENT:
		return QPERR_NOTE_SYNDROME_TOO_LATE;
	default:
		return QPERR_NOTE_SYNDROME_FAILED;
	}
}

/* With the lock held. */
static void keep(struct qperr_record *rec, const struct rdma_qperr_syndrome *answer)
{
	struct qperr_cause cause = { .kind = QPERR_CAUSE_SYNDROME, .found = true };
	bool explains = answer->syndrome && answer->status != IB_WC_WR_FLUSH_ERR;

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
	if (rec->expiring || rec->ended)
		why_not = QPERR_NOTE_SYNDROME_TOO_LATE;
	if (why_not == QPERR_NOTES)
		keep(rec, answer);
	else if (rec->facts.id)
		rec->facts.notes |= BIT(why_not);
	rec->syndrome_state = rec->facts.id ? QPERR_SYNDROME_DONE : QPERR_SYNDROME_UNASKED;
	raw_spin_unlock_irq(&rec->lock);
}

void qperr_syndrome_read(struct qperr_record *rec)
{
	struct rdma_qperr_syndrome answer = {};
	struct rdma_qperr_provider *provider;
	int cookie;

	provider = qperr_provider_enter(rec->dev, &cookie);
	if (provider && has_adapter_number(rec) && claim(rec))
		conclude(rec, ask(provider, rec, &answer), &answer);
	qperr_provider_exit(cookie);
}

static void serve_requests(struct work_struct *work)
{
	struct llist_node *oldest = llist_reverse_order(llist_del_all(&requests));
	struct qperr_record *rec, *next;

	llist_for_each_entry_safe(rec, next, oldest, syndrome_link) {
		qperr_syndrome_read(rec);
		qperr_record_put(rec);
		cond_resched();
	}
}

static DECLARE_WORK(syndrome_work, serve_requests);

/* At most once for a record. */
void qperr_syndrome_request(struct qperr_record *rec)
{
	if (!rcu_access_pointer(rec->dev->provider) || READ_ONCE(rec->ended))
		return;
	llist_add(&qperr_record_get(rec)->syndrome_link, &requests);
	queue_work(qperr_wq, &syndrome_work);
}

void qperr_syndrome_flush(void)
{
	flush_work(&syndrome_work);
}
