// SPDX-License-Identifier: GPL-2.0
/* Soft RoCE: its silent moves to ERR, overruns, and processes' completions and send rings. */
#include <linux/mm.h>

#include "base/clock.h"
#include "capture/errors.h"
#include "compat/compat.h"
#include "compat/rxe.h"
#include "device/device.h"
#include "hooks/rxe.h"
#include "hooks/tables.h"
#include "record/live.h"

#define OVERRUN_MESSAGE "cq#%d %s: queue full"

static DEFINE_RAW_SPINLOCK(creations_lock);
static LIST_HEAD(creations);

void qperr_rxe_creation_begin(struct qperr_rxe_creation *creation)
{
	creation->task = current;
	raw_spin_lock_irq(&creations_lock);
	list_add(&creation->link, &creations);
	raw_spin_unlock_irq(&creations_lock);
}

void qperr_rxe_creation_end(struct qperr_rxe_creation *creation)
{
	raw_spin_lock_irq(&creations_lock);
	list_del(&creation->link);
	raw_spin_unlock_irq(&creations_lock);
}

/* Of a new QP's rings, that of the send queue is offered to its owner first, even to a ULP. */
static int on_ring_offered(struct kprobe *probe, struct pt_regs *regs)
{
	const void *ring = (void *)qperr_argument(regs, 3);
	struct qperr_rxe_creation *creation;
	unsigned long flags;

	if (!is_vmalloc_addr(ring))
		return 0;
	raw_spin_lock_irqsave(&creations_lock, flags);
	list_for_each_entry(creation, &creations, link) {
		if (creation->task == current && !creation->send_ring)
			creation->send_ring = ring;
	}
	raw_spin_unlock_irqrestore(&creations_lock, flags);
	return 0;
}

static int on_cq_post(struct kprobe *probe, struct pt_regs *regs)
{
	const struct ib_cq *cq = (void *)qperr_argument(regs, 0);
	const struct ib_uverbs_wc *wc = (void *)qperr_argument(regs, 1);
	struct qperr_record *rec;

	/* A kernel ULP's entry is a struct ib_wc, and is seen when it polls. */
	if (!cq->uobject || wc->status == IB_WC_SUCCESS)
		return 0;
	rcu_read_lock();
	rec = qperr_live_on_device(cq->device, wc->qp_num);
	if (rec && qperr_record_uses_cq(rec, cq))
		qperr_capture_completion(rec, wc->status, 0, qperr_now());
	rcu_read_unlock();
	return 0;
}

static int on_qp_error(struct kprobe *probe, struct pt_regs *regs)
{
	struct qperr_record *rec;

	rcu_read_lock();
	rec = qperr_live_by_qp(qperr_rxe_ib_qp((void *)qperr_argument(regs, 0)));
	/* A lost link does this to the management QP too, which is no connection. */
	if (rec && rec->facts.type != IB_QPT_GSI)
		qperr_capture_entered_err(rec);
	rcu_read_unlock();
	return 0;
}

/* For a CQ with no handler, the message is the only sign that is off the data path. */
static int on_error_message(struct kprobe *probe, struct pt_regs *regs)
{
	const struct ib_device *ibdev = (void *)qperr_argument(regs, 0);
	struct qperr_report report = {
		.kind = QPERR_REPORT_QUEUE_ERROR,
		.event = IB_EVENT_CQ_ERR,
		.error.fault.number = qperr_argument(regs, 2),
		.error.fault.fault = RDMA_QPERR_CQ_OVERRUN,
		.error.fault.has_number = true,
	};
	struct qperr_device *dev;

	if (!str_has_prefix((const char *)qperr_argument(regs, 1), OVERRUN_MESSAGE))
		return 0;
	dev = qperr_device_find(ibdev);
	if (dev && dev->driver_id == RDMA_DRIVER_RXE)
		qperr_pending_add(dev, &report);
	qperr_device_put(dev);
	return 0;
}

#define IN_RXE .module = "rdma_rxe", .built_in = IS_BUILTIN(CONFIG_RDMA_RXE)

struct qperr_hook qperr_rxe_hooks[] = {
	{ "rxe_cq_post", IN_RXE, .for_users_of = RDMA_DRIVER_RXE, .on_entry = on_cq_post },
	{ "rxe_qp_error", IN_RXE, .on_entry = on_qp_error },
	{ "do_mmap_info", IN_RXE, .on_entry = on_ring_offered },
	{ "ibdev_err", IN_RXE, .optional = true, .on_entry = on_error_message },
	{}
};
