// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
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

static bool is_failed_cq(const struct qperr_record *rec, const struct qperr_queue_error *error,
			 const void *key, u32 number)
{
	if (rec->keys.qp)
		return key && key == error->key;
	return number && error->fault.has_number && number == error->fault.number;
}

/* The address may since have been given to another queue, but not for a QP this old. */
static struct qperr_queue_fault use_of(const struct qperr_record *rec,
				       const struct qperr_report *report)
{
	const struct qperr_queue_error *error = &report->error;
	struct qperr_queue_fault fault = error->fault;
	const struct qperr_keys *keys = &rec->keys;

	if (rec->facts.created <= report->time) {
		fault.send_cq = is_failed_cq(rec, error, keys->send_cq, keys->send_cq_number);
		fault.recv_cq = is_failed_cq(rec, error, keys->recv_cq, keys->recv_cq_number);
		fault.srq = keys->srq && keys->srq == error->key;
	}
	return fault;
}

static void count_user(struct qperr_record *rec, void *context)
{
	struct qperr_report *report = context;
	struct qperr_queue_fault use = use_of(rec, report), *total = &report->error.fault;

	total->qps += use.send_cq || use.recv_cq || use.srq;
	if (use.send_cq)
		total->demand += READ_ONCE(rec->facts.depths.send);
	if (use.recv_cq)
		total->demand += READ_ONCE(rec->facts.depths.recv);
}

/* A CQ's handler hears only that it failed. The companion hears how, and may come second. */
static void add_details(struct qperr_record *rec, const struct qperr_queue_fault *use)
{
	struct qperr_queue_fault *known = &rec->facts.queue_fault;

	if (known->has_syndrome || !use->has_syndrome || known->srq ||
	    known->send_cq != use->send_cq)
		return;
	known->number = use->number;
	known->fault = use->fault;
	known->syndrome = use->syndrome;
	known->has_number = true;
	known->has_syndrome = true;
	if (rec->facts.id)
		qperr_record_revise(rec);
}

static void fail_user(struct qperr_record *rec, void *context)
{
	const struct qperr_report *report = context;
	struct qperr_queue_fault use = use_of(rec, report);
	struct qperr_cause cause = {
		.time = report->time,
		.kind = QPERR_CAUSE_EVENT,
		.code = report->event,
	};
	unsigned long flags;

	if (!(use.send_cq || use.recv_cq || use.srq) || !qperr_record_lock(rec, flags))
		return;
	/* One overrun is reported for each lost completion, and by each hook that sees it. */
	if (rec->facts.queue_fault.qps) {
		add_details(rec, &use);
	} else {
		rec->facts.queue_fault = use;
		qperr_record_event_at(rec, report->time, QPERR_EV_ASYNC, report->event, 0);
		/* The flushes of a clean close can overrun a CQ that nobody polls any more. */
		if (!rec->facts.teardown.time || rec->facts.teardown.time > report->time ||
		    !rec->facts.flushes)
			qperr_record_fail(rec, &cause);
	}
	qperr_record_unlock(rec, flags);
}

void qperr_queue_error_deliver(struct qperr_device *dev, struct qperr_report *report)
{
	struct qperr_device_event entry = { .kind = QPERR_DEV_EV_QUEUE_ERROR,
					    .code = report->event };
	struct qperr_queue_error *error = &report->error;

	if (!error->key)
		find_cq_by_number(dev, error);
	qperr_live_for_each(dev, count_user, report);
	qperr_live_for_each(dev, fail_user, report);
	if (!error->fault.qps && error->fault.has_number) {
		entry.status = error->fault.number;
		qperr_device_events_add(dev, &entry);
	}
}

struct search {
	struct qperr_record *rec;
	struct rdma_qperr_provider *provider;
	const struct ib_qp *qp;
	const struct ib_cq *cq; /* that the report names by number */
	u64 after;
};

static bool is_of_cq(struct search *search, const struct qperr_queue_error *error,
		     const struct ib_cq *cq)
{
	search->cq = cq;
	if (!cq || error->key)
		return cq && error->key == cq;
	return has_number(search->rec->dev, search->provider, cq, error->fault.number);
}

static bool concerns_qp(const struct qperr_report *report, void *context)
{
	const struct qperr_queue_error *error = &report->error;
	struct search *search = context;
	const struct ib_qp *qp = search->qp;

	if (report->kind != QPERR_REPORT_QUEUE_ERROR || report->time <= search->after)
		return false;
	return (qp->srq && error->key == qp->srq) || is_of_cq(search, error, qp->send_cq) ||
	       is_of_cq(search, error, qp->recv_cq);
}

/* The caller makes the walk itself, and so never waits for the worker's. */
void qperr_queue_errors_deliver_for(struct qperr_record *rec, const struct ib_qp *qp)
{
	struct search search = { .rec = rec, .qp = qp };
	struct qperr_device *dev = rec->dev;
	struct qperr_report report;
	u64 began;

	might_sleep();
	if (!READ_ONCE(dev->pending.queue_errors))
		return;
	began = qperr_now();
	search.provider = qperr_provider_get(dev);
	while (search.after < began && qperr_pending_peek(dev, &report, concerns_qp, &search)) {
		search.after = report.time;
		if (!report.error.key) {
			report.error.key = search.cq;
			report.error.fault.depth = search.cq->cqe;
		}
		qperr_queue_error_deliver(dev, &report);
		qperr_pending_drop(dev, &report);
	}
	if (search.provider)
		qperr_provider_put(dev);
}
