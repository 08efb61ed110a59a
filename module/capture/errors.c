// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "capture/device_loss.h"
#include "capture/errors.h"
#include "capture/query.h"
#include "capture/sweep.h"
#include "device/device.h"
#include "record/live.h"

/* A flush is a consequence and never a cause, whatever state the QP is in. */
static __always_inline void count_flushes(struct qperr_record *rec, unsigned int count, u64 time)
{
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	rec->facts.flushes += count;
	qperr_ring_add_flushes(&rec->ring, time, count);
	qperr_record_unlock(rec, flags);
}

static void fail_in_err(struct qperr_record *rec, const struct qperr_cause *cause)
{
	/* After an error in a send, the unreliable types are in SQE, and can go on. */
	if (rec->facts.type == IB_QPT_RC || cause->kind != QPERR_CAUSE_COMPLETION)
		rec->facts.state = IB_QPS_ERR;
	qperr_record_fail(rec, cause);
}

void qperr_capture_completion(struct qperr_record *rec, enum ib_wc_status status, u32 vendor_err,
			      u64 time)
{
	struct qperr_cause cause = { .time = time, .kind = QPERR_CAUSE_COMPLETION, .code = status };
	unsigned long flags;

	if (status == IB_WC_WR_FLUSH_ERR) {
		count_flushes(rec, 1, time);
		return;
	}
	if (!qperr_record_lock(rec, flags))
		return;
	qperr_record_event_at(rec, time, QPERR_EV_COMPLETION, status, vendor_err);
	if (!rec->facts.wc_status) {
		rec->facts.wc_status = status;
		rec->facts.vendor_err = vendor_err;
	}
	fail_in_err(rec, &cause);
	qperr_record_unlock(rec, flags);
}

/* A completion can outlive its QP, and the address can be a new QP's by now. */
static struct qperr_record *record_of(const struct ib_cq *cq, const struct ib_wc *wc)
{
	struct qperr_record *rec = qperr_live_by_qp(wc->qp);

	return rec && qperr_record_uses_cq(rec, cq) ? rec : NULL;
}

static bool is_flush_of(const struct ib_wc *wc, const struct ib_qp *qp)
{
	return wc->status == IB_WC_WR_FLUSH_ERR && wc->qp == qp;
}

/* A poll's completions share one reading of the clock, and a QP's run of flushes one lookup. */
void qperr_capture_polled(const struct ib_cq *cq, const struct ib_wc *wc, int count)
{
	const struct ib_wc *end = wc + count;
	struct qperr_record *rec;
	unsigned int flushes;
	u64 time;

	/* What older soft drivers return for a user's CQ is no struct ib_wc. */
	if (cq->uobject)
		return;
	time = qperr_now();
	rcu_read_lock();
	for (; wc < end; wc++) {
		rec = wc->status == IB_WC_SUCCESS ? NULL : record_of(cq, wc);
		if (!rec)
			continue;
		if (wc->status != IB_WC_WR_FLUSH_ERR) {
			qperr_capture_completion(rec, wc->status, wc->vendor_err, time);
			continue;
		}
		for (flushes = 1; wc + 1 < end && is_flush_of(wc + 1, wc->qp); wc++)
			flushes++;
		count_flushes(rec, flushes, time);
	}
	rcu_read_unlock();
}

/* One event can reach us from a companion and from two handlers, with other entries between. */
static bool is_repeat(struct qperr_record *rec, enum ib_event_type type)
{
	bool seen = rec->errors.seen & BIT(type);

	if (!qperr_event_fails_qp(type) && type != IB_EVENT_QP_LAST_WQE_REACHED)
		return qperr_ring_newest_is(&rec->ring, QPERR_EV_ASYNC, type);
	rec->errors.seen |= BIT(type);
	return seen;
}

/* A QP on an SRQ has this event when it enters ERR. A kernel ULP also has its completion. */
static void suspect_failure(struct qperr_record *rec, u64 time)
{
	if (!rec->facts.owner.user || rec->teardown.stopped || rec->facts.id ||
	    !qperr_query_is_by_number(rec))
		return;
	WRITE_ONCE(rec->errors.last_wqe, time);
	qperr_sweep_request(rec);
}

/* Some drivers answer a move to ERR with a fatal event. On iWARP, a close can raise any. */
static bool follows_clean_close(const struct qperr_record *rec, enum ib_event_type type, u64 time)
{
	return !rec->facts.id && rec->teardown.stopped && time >= rec->facts.teardown.time &&
	       (type == IB_EVENT_QP_FATAL || qperr_device_is_iwarp(rec->dev));
}

void qperr_capture_qp_event(struct qperr_record *rec, enum ib_event_type type, u64 time)
{
	struct qperr_cause cause = { .time = time, .kind = QPERR_CAUSE_EVENT, .code = type };
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	if (!is_repeat(rec, type)) {
		qperr_record_event_at(rec, time, QPERR_EV_ASYNC, type, 0);
		/* If a QP was seen late, this is the first sign that it was connected. */
		rec->connected |= qperr_event_fails_qp(type) && qperr_is_older(&rec->facts);
		if (qperr_event_fails_qp(type) && !follows_clean_close(rec, type, time))
			fail_in_err(rec, &cause);
		else if (type == IB_EVENT_QP_LAST_WQE_REACHED)
			suspect_failure(rec, time);
	}
	qperr_record_unlock(rec, flags);
}

void qperr_capture_reason(struct qperr_record *rec, const struct rdma_qperr_reason *reason)
{
	struct qperr_cause cause = { .kind = QPERR_CAUSE_ADAPTER_REASON };
	struct qperr_adapter_reason *kept = &rec->facts.adapter_reason;
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	cause.time = qperr_record_event(rec, QPERR_EV_ADAPTER_REASON, 0, reason->code);
	/* Until the QP fails, a code was only a notice. */
	if (!kept->code || !rec->facts.id)
		*kept = (struct qperr_adapter_reason){ reason->code, reason->list, reason->status };
	if (reason->fatal && !follows_clean_close(rec, IB_EVENT_QP_FATAL, cause.time))
		fail_in_err(rec, &cause);
	qperr_record_unlock(rec, flags);
}

/* The driver moves the QP to ERR. The event that explains it may follow. */
void qperr_capture_entered_err(struct qperr_record *rec)
{
	struct qperr_cause cause = { .kind = QPERR_CAUSE_UNKNOWN };
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	if (!rec->facts.teardown.time && rec->facts.state != IB_QPS_ERR) {
		cause.time = qperr_record_event(rec, QPERR_EV_ENTERED_ERR, 0, 0);
		fail_in_err(rec, &cause);
	}
	qperr_record_unlock(rec, flags);
}

void qperr_capture_terminate(struct qperr_record *rec, const struct qperr_terminate *terminate)
{
	struct qperr_cause cause = { .kind = QPERR_CAUSE_TERMINATE };
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	cause.time = qperr_record_event(rec, QPERR_EV_TERMINATE, terminate->sent,
					terminate->layer << 16 | terminate->type << 8 |
						terminate->code);
	if (!rec->facts.terminate.seen) {
		rec->facts.terminate = *terminate;
		rec->facts.terminate.seen = true;
	}
	/* A close cuts off whatever is in transit, and the two ends then complain. */
	if (!rec->facts.teardown.time)
		fail_in_err(rec, &cause);
	qperr_record_unlock(rec, flags);
}

static void add_device_event(struct qperr_record *rec, void *context)
{
	const struct qperr_device_event *entry = context;
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	if (!entry->port || !rec->facts.port || rec->facts.port == entry->port)
		qperr_record_event_at(rec, entry->time, QPERR_EV_PORT, entry->code, entry->port);
	qperr_record_unlock(rec, flags);
}

static bool is_port_event(enum ib_event_type type)
{
	switch (type) {
	case IB_EVENT_PORT_ACTIVE:
	case IB_EVENT_PORT_ERR:
	case IB_EVENT_LID_CHANGE:
	case IB_EVENT_PKEY_CHANGE:
	case IB_EVENT_SM_CHANGE:
	case IB_EVENT_CLIENT_REREGISTER:
	case IB_EVENT_GID_CHANGE:
		return true;
	default:
		return false;
	}
}

void qperr_capture_device_event(struct qperr_device *dev, const struct ib_event *event)
{
	struct qperr_device_event entry = { .kind = QPERR_DEV_EV_ASYNC, .code = event->event };

	might_sleep();
	/* cxgb4 sends this one to every client. It is routine, and not about the device. */
	if (event->event == IB_EVENT_SRQ_LIMIT_REACHED)
		return;
	if (is_port_event(event->event))
		entry.port = event->element.port_num;
	if (event->event == IB_EVENT_DEVICE_FATAL)
		qperr_query_limit_fatal(&dev->query_limit);
	else if (event->event == IB_EVENT_PORT_ACTIVE)
		qperr_query_limit_reopen(&dev->query_limit);
	qperr_device_events_add(dev, &entry);
	qperr_live_for_each(dev, add_device_event, &entry);
	if (event->event == IB_EVENT_DEVICE_FATAL)
		qperr_device_loss_fatal(dev, entry.time);
}
