// SPDX-License-Identifier: GPL-2.0
#include "capture/errors.h"
#include "capture/lifecycle.h"
#include "capture/shared_queue.h"
#include "compat/restrack.h"
#include "compat/rxe.h"
#include "device/provider.h"
#include "record/live.h"

static bool has_number(struct qperr_device *dev, struct rdma_qperr_provider *provider,
		       const struct ib_cq *cq, u32 number)
{
	if (provider)
		return provider->cq_has_number(dev->provider.context, cq, number);
	return dev->driver_id == RDMA_DRIVER_RXE && qperr_rxe_cq_has_number(cq, number);
}

static void find_cq_by_number(struct qperr_device *dev, struct qperr_queue_error *error)
{
	struct xarray *table = qperr_restrack_table(dev->ibdev, RDMA_RESTRACK_CQ);
	struct rdma_qperr_provider *provider;
	struct rdma_restrack_entry *res;
	unsigned long id = 0;

	provider = qperr_provider_get(dev);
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
	if (provider)
		qperr_provider_put(dev);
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
		if (!rec->facts.teardown.time || rec->facts.teardown.time > error->time ||
		    !rec->facts.flushes)
			qperr_record_fail(rec, &cause);
	}
	qperr_record_unlock(rec, flags);
}

static void fail_unknown_qp(struct qperr_device *dev, const struct qperr_queue_error *error)
{
	struct qperr_record *rec = qperr_capture_adapter_qp(dev, error->fault.number, error->time);

	if (rec)
		qperr_capture_qp_event(rec, error->type, error->time);
	qperr_record_put(rec);
}

static void deliver(struct qperr_device *dev, struct qperr_queue_error *error)
{
	struct qperr_device_event entry = { .kind = QPERR_DEV_EV_QUEUE_ERROR, .code = error->type };

	if (error->type != IB_EVENT_CQ_ERR && error->type != IB_EVENT_SRQ_ERR) {
		fail_unknown_qp(dev, error);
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
		qperr_device_events_add(dev, &entry);
	}
}

/* An error stays in the queue while it is delivered, so that a teardown waits for it. */
void qperr_queue_errors_deliver(struct qperr_device *dev)
{
	struct qperr_pending *pending = &dev->pending;
	struct qperr_queue_error error;
	unsigned int left;

	might_sleep();
	if (!READ_ONCE(pending->count))
		return;
	mutex_lock(&pending->deliver_mutex);
	for (left = READ_ONCE(pending->count); left && qperr_pending_peek(dev, &error); left--) {
		deliver(dev, &error);
		qperr_pending_drop_first(dev);
	}
	mutex_unlock(&pending->deliver_mutex);
}

void qperr_queue_errors_work(struct work_struct *work)
{
	qperr_queue_errors_deliver(container_of(work, struct qperr_device, pending.work));
}
