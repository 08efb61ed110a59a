// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "capture/errors.h"
#include "compat/compat.h"
#include "device/device.h"
#include "hooks/async.h"
#include "hooks/tables.h"
#include "probe/by_address.h"
#include "record/live.h"

static void queue_error(struct ib_device *ibdev, const void *queue, enum ib_event_type type,
			u32 depth)
{
	struct qperr_report report = {
		.kind = QPERR_REPORT_QUEUE_ERROR,
		.event = type,
		.error = { .key = queue, .fault.depth = depth },
	};
	struct qperr_device *dev = qperr_device_find(ibdev);

	if (!dev)
		return;
	/* The soft drivers raise this for nothing else. */
	if (type == IB_EVENT_CQ_ERR && dev->driver->software)
		report.error.fault.fault = RDMA_QPERR_CQ_OVERRUN;
	if (type != IB_EVENT_SRQ_ERR || !dev->driver->srq_error_means_empty)
		qperr_pending_add(dev, &report);
	qperr_device_put(dev);
}

void qperr_async_cq_error(struct ib_cq *cq)
{
	queue_error(cq->device, cq, IB_EVENT_CQ_ERR, cq->cqe);
}

/* bnxt_re gives the SRQ's handler an event that names one of the SRQ's QPs. */
static void srq_error(const struct ib_event *event)
{
	bool names_qp;

	rcu_read_lock();
	names_qp = qperr_live_by_qp(event->element.qp);
	rcu_read_unlock();
	if (names_qp)
		queue_error(event->element.qp->device, event->element.qp->srq, IB_EVENT_SRQ_ERR, 0);
	else
		queue_error(event->element.srq->device, event->element.srq, IB_EVENT_SRQ_ERR, 0);
}

static void qp_event(const struct ib_qp *qp, enum ib_event_type type)
{
	struct qperr_record *rec;

	rcu_read_lock();
	rec = qperr_live_by_qp(qp->real_qp);
	if (rec)
		qperr_capture_qp_event(rec, type, qperr_now());
	rcu_read_unlock();
}

/* event->device can be NULL, so the device comes from the element. */
static int on_async_handler(struct kprobe *probe, struct pt_regs *regs)
{
	const struct ib_event *event = (void *)qperr_argument(regs, 0);

	switch (event->event) {
	case IB_EVENT_CQ_ERR:
		qperr_async_cq_error(event->element.cq);
		break;
	case IB_EVENT_SRQ_ERR:
		srq_error(event);
		break;
	case IB_EVENT_QP_FATAL:
	case IB_EVENT_QP_REQ_ERR:
	case IB_EVENT_QP_ACCESS_ERR:
	case IB_EVENT_COMM_EST:
	case IB_EVENT_SQ_DRAINED:
	case IB_EVENT_PATH_MIG:
	case IB_EVENT_PATH_MIG_ERR:
	case IB_EVENT_QP_LAST_WQE_REACHED:
		qp_event(event->element.qp, event->event);
		break;
	default:
		break;
	}
	return 0;
}

void qperr_async_watch_handler(const void *function)
{
	qperr_by_address_add(function, on_async_handler);
}

#define IN_UVERBS .module = "ib_uverbs", .built_in = IS_BUILTIN(CONFIG_INFINIBAND_USER_ACCESS)

/* By name, since a process can fail its first QP before a probe could be attached by address. */
struct qperr_hook qperr_uverbs_hooks[] = {
	{ "ib_uverbs_qp_event_handler", IN_UVERBS, .on_entry = on_async_handler },
	{ "ib_uverbs_cq_event_handler", IN_UVERBS, .on_entry = on_async_handler },
	{ "ib_uverbs_srq_event_handler", IN_UVERBS, .on_entry = on_async_handler },
	{}
};
