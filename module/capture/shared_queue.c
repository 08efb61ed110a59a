// SPDX-License-Identifier: GPL-2.0
#include "capture/errors.h"
#include "capture/shared_queue.h"
#include "compat/restrack.h"
#include "compat/rxe.h"
#include "device/provider.h"
#include "main.h"
#include "record/live.h"

static bool has_number(struct qperr_device *dev, struct rdma_qperr_provider *provider,
		       const struct ib_cq *cq, u32 number)
{
	if (provider)
		return provider->cq_has_number(dev->provider_context, cq, number);
	return dev->driver_id == RDMA_DRIVER_RXE && qperr_rxe_cq_has_number(cq, number);
}

static void find_cq_by_number(struct qperr_device *dev, struct qperr_queue_error *error)
{
	struct xarray *table = qperr_restrack_table(dev->ibdev, RDMA_RESTRACK_CQ);
	struct rdma_qperr_provider *provider;
	struct rdma_restrack_entry *res;
	unsigned long id = 0;
	int cookie;

	provider = qperr_provider_enter(dev, &cookie);
	while (table && !error->key) {
		xa_lock(table);
		res = xa_find(table, &id, U32_MAX, XA_PRESENT);
		if (res) {
			const struct ib_cq *cq = container_of(res, struct ib_cq, res);

			if (has_number(dev, provider, cq, error->fault.number)) {
				error->key = cq;
				error->fault.depth = cq->cqe;
			}
		}
		xa_unlock(table);
		if (!res || id++ == U32_MAX)
			break;
		cond_resched();
	}
	qperr_provider_exit(cookie);
}

/* The address may since have been given to another queue, but not for a QP this old. */
static struct qperr_queue_fault use_of(const struct qperr_record *rec,
				       const struct qperr_queue_error *error)
{
	struct qperr_queue_fault fault = error->fault;

	if (rec->facts.created <= error->time) {
		fault.send_cq = rec->keys.send_cq == error->key;
		fault.recv_cq = rec->keys.recv_cq == error->key;
		fault.srq = rec->keys.srq == error->key;
	}
	return fault;
}

static void count_user(struct qperr_record *rec, void *context)
{
	struct qperr_queue_error *error = context;
	struct qperr_queue_fault use = use_of(rec, error);

	error->fault.qps += use.send_cq || use.recv_cq || use.srq;
	if (use.send_cq)
		error->fault.demand += READ_ONCE(rec->facts.depths.send);
	if (use.recv_cq)
		error->fault.demand += READ_ONCE(rec->facts.depths.recv);
}

static void fail_user(struct qperr_record *rec, void *context)
{
	const struct qperr_queue_error *error = context;
	struct qperr_queue_fault use = use_of(rec, error);
	struct qperr_cause cause = {
		.time = error->time,
		.kind = QPERR_CAUSE_EVENT,
		.code = error->type,
	};
	unsigned long flags;

	if (!(use.send_cq || use.recv_cq || use.srq) || !qperr_record_lock(rec, flags))
		return;
	/* One overrun is reported for each lost completion, and by each hook that sees it. */
	if (!rec->facts.queue_fault.qps) {
		rec->facts.queue_fault = use;
		qperr_record_event_at(rec, error->time, QPERR_EV_ASYNC, error->type, 0);
		/* The flushes of a clean close can overrun a CQ that nobody polls any more. */
		if (!rec->facts.ending.time || rec->facts.ending.time > error->time ||
		    !rec->facts.flushes)
			qperr_record_fail(rec, &cause);
	}
	qperr_record_unlock(rec, flags);
}

static void record_unknown_qp(struct qperr_device *dev, const struct qperr_queue_error *error)
{
	struct qperr_record *rec = qperr_record_alloc(dev);

	if (!rec) {
		qperr_count(dev, QPERR_COUNT_UNRECORDED);
		return;
	}
	rec->untracked = true;
	rec->facts.qpn = error->fault.number;
	rec->facts.type = IB_QPT_MAX;
	rec->facts.created = error->time;
	rec->facts.notes = BIT(QPERR_NOTE_NO_IB_QP);
	/* Processes make these, and so they must not push out a kernel ULP's failure. */
	rec->facts.owner.user = true;
	qperr_capture_qp_event(rec, error->type, error->time);
	qperr_record_put(rec);
}

static void deliver(struct qperr_device *dev, struct qperr_queue_error *error)
{
	struct qperr_log_entry entry = { .kind = QPERR_LOG_QUEUE_ERROR, .code = error->type };

	if (error->type != IB_EVENT_CQ_ERR && error->type != IB_EVENT_SRQ_ERR) {
		record_unknown_qp(dev, error);
		return;
	}
	if (!error->key)
		find_cq_by_number(dev, error);
	if (error->key) {
		qperr_live_for_each(dev, count_user, error);
		qperr_live_for_each(dev, fail_user, error);
	}
	if (!error->fault.qps && error->fault.has_number) {
		entry.status = error->fault.number;
		qperr_log_add(dev, &entry);
	}
}

static bool peek(struct qperr_queue_errors *errors, struct qperr_queue_error *error)
{
	bool any;

	raw_spin_lock_irq(&errors->lock);
	any = errors->count;
	*error = errors->pending[0];
	raw_spin_unlock_irq(&errors->lock);
	return any;
}

static void drop_first(struct qperr_queue_errors *errors)
{
	raw_spin_lock_irq(&errors->lock);
	WRITE_ONCE(errors->count, errors->count - 1);
	memmove(errors->pending, errors->pending + 1, errors->count * sizeof(errors->pending[0]));
	raw_spin_unlock_irq(&errors->lock);
}

/* An error stays in the queue while it is delivered, so that a teardown waits for it. */
void qperr_queue_errors_deliver(struct qperr_device *dev)
{
	struct qperr_queue_errors *errors = &dev->queue_errors;
	struct qperr_queue_error error;
	unsigned int left;

	if (!READ_ONCE(errors->count))
		return;
	mutex_lock(&errors->deliver_mutex);
	for (left = READ_ONCE(errors->count); left && peek(errors, &error); left--) {
		deliver(dev, &error);
		drop_first(errors);
	}
	mutex_unlock(&errors->deliver_mutex);
}

static void deliver_later(struct work_struct *work)
{
	qperr_queue_errors_deliver(container_of(work, struct qperr_device, queue_errors.work));
}

static bool is_pending(const struct qperr_queue_errors *errors,
		       const struct qperr_queue_error *error)
{
	const struct qperr_queue_error *old;

	for (old = errors->pending; old < errors->pending + errors->count; old++) {
		if (old->type == error->type && old->key == error->key &&
		    old->fault.number == error->fault.number)
			return true;
	}
	return false;
}

void qperr_queue_errors_add(struct qperr_device *dev, struct qperr_queue_error *error)
{
	struct qperr_queue_errors *errors = &dev->queue_errors;
	unsigned long flags;

	error->time = qperr_now();
	raw_spin_lock_irqsave(&errors->lock, flags);
	if (errors->open && !is_pending(errors, error)) {
		if (errors->count < QPERR_MAX_QUEUE_ERRORS) {
			errors->pending[errors->count] = *error;
			WRITE_ONCE(errors->count, errors->count + 1);
			queue_work(qperr_wq, &errors->work);
		} else {
			qperr_count(dev, QPERR_COUNT_EVENTS_LOST);
		}
	}
	raw_spin_unlock_irqrestore(&errors->lock, flags);
}

void qperr_queue_errors_init(struct qperr_queue_errors *errors)
{
	mutex_init(&errors->deliver_mutex);
	raw_spin_lock_init(&errors->lock);
	INIT_WORK(&errors->work, deliver_later);
}

static void set_open(struct qperr_queue_errors *errors, bool open)
{
	raw_spin_lock_irq(&errors->lock);
	errors->open = open;
	raw_spin_unlock_irq(&errors->lock);
}

void qperr_queue_errors_start(struct qperr_device *dev)
{
	set_open(&dev->queue_errors, true);
}

/* Delivery follows dev->ibdev, and this ends it before that is gone. */
void qperr_queue_errors_stop(struct qperr_device *dev)
{
	set_open(&dev->queue_errors, false);
	cancel_work_sync(&dev->queue_errors.work);
	qperr_queue_errors_deliver(dev);
}
