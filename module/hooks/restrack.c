// SPDX-License-Identifier: GPL-2.0
/*
 * We take no restrack reference: on many kernels one keeps nothing alive. An
 * object is read only under its own table's lock, while the table lists it.
 */
#include <linux/sched/task.h>
#include <linux/uaccess.h>

#include "base/ulp.h"
#include "base/workqueue.h"
#include "capture/lifecycle.h"
#include "capture/owner.h"
#include "capture/sweep.h"
#include "compat/restrack.h"
#include "device/device.h"
#include "hooks/async.h"
#include "hooks/restrack.h"
#include "probe/by_address.h"
#include "record/live.h"

/* A destroy call that began before we wrapped it ends unseen. None should take longer. */
#define RECHECK_DELAY (2 * HZ)

struct found_qp {
	struct task_struct *task; /* with a reference */
	const struct ib_pd *pd;
	char module[QPERR_OWNER_MAX];
};

/* @res may dangle. Calls @copy only if it does not. */
static void if_tracked(struct ib_device *ibdev, enum rdma_restrack_type type,
		       const struct rdma_restrack_entry *res,
		       void (*copy)(const struct rdma_restrack_entry *res, void *to), void *to)
{
	struct xarray *table = qperr_restrack_table(ibdev, type);
	u32 id;

	if (copy_from_kernel_nofault(&id, &res->id, sizeof(id)))
		return;
	xa_lock(table);
	if (xa_load(table, id) == res)
		copy(res, to);
	xa_unlock(table);
}

static void copy_module(const struct rdma_restrack_entry *res, void *module)
{
	if (!res->user && res->kern_name)
		strscpy(module, res->kern_name, QPERR_OWNER_MAX);
}

static void copy_cq_depth(const struct rdma_restrack_entry *res, void *depth)
{
	const struct ib_cq *cq = container_of(res, struct ib_cq, res);

	*(u32 *)depth = cq->cqe;
	if (!res->user)
		qperr_async_watch_handler(cq->event_handler);
}

static void read_cq(struct ib_device *ibdev, const struct ib_cq *cq, u32 *depth)
{
	if (cq)
		if_tracked(ibdev, RDMA_RESTRACK_CQ, &cq->res, copy_cq_depth, depth);
}

static void copy_qp(const struct ib_qp *qp, struct qperr_record *rec, struct found_qp *found)
{
	rec->keys.qp = qp;
	rec->keys.send_cq = qp->send_cq;
	rec->keys.recv_cq = qp->recv_cq;
	rec->keys.srq = qp->srq;
	rec->facts.qpn = qp->qp_num;
	rec->facts.type = qp->qp_type;
	rec->facts.port = qp->port;
	rec->facts.owner.user = qp->res.user;
	found->pd = qp->pd;
	if (qp->res.user && qp->res.task)
		found->task = get_task_struct(qp->res.task);
	if (!qp->res.user)
		qperr_async_watch_handler(qp->event_handler);
}

static bool copy_next_qp(struct xarray *table, unsigned long *id, struct qperr_record *rec,
			 struct found_qp *found)
{
	struct rdma_restrack_entry *res;

	xa_lock(table);
	res = xa_find(table, id, U32_MAX, XA_PRESENT);
	if (res && rec)
		copy_qp(container_of(res, struct ib_qp, res), rec, found);
	xa_unlock(table);
	return res;
}

static void copy_unit(const struct rdma_restrack_entry *res, void *context)
{
	const struct ib_qp *qp = container_of(res, struct ib_qp, res);
	struct qperr_record *rec = context;

	/* The address may be another QP's by now. */
	if (qp->send_cq == rec->keys.send_cq && qp->qp_num == rec->facts.qpn)
		rec->ulp->find_unit(qp->qp_context, qp->send_cq, &rec->facts.unit);
}

static void adopt(struct ib_device *ibdev, struct qperr_record *rec, struct found_qp *found)
{
	const struct ib_qp *qp = rec->keys.qp;

	if (found->task) {
		qperr_record_own_by_task(rec, found->task);
		put_task_struct(found->task);
	} else if (found->pd && !rec->facts.owner.user) {
		if_tracked(ibdev, RDMA_RESTRACK_PD, &found->pd->res, copy_module, found->module);
		qperr_record_own_by_module(rec, found->module);
	}
	if (rec->ulp && rec->ulp->find_unit)
		if_tracked(ibdev, RDMA_RESTRACK_QP, &qp->res, copy_unit, rec);
	read_cq(ibdev, rec->keys.send_cq, &rec->facts.depths.send_cq);
	read_cq(ibdev, rec->keys.recv_cq, &rec->facts.depths.recv_cq);
	rec->facts.state = QPERR_STATE_UNKNOWN;
	rec->facts.notes = BIT(QPERR_NOTE_ADOPTED);
	rec->connected = true;
	if (!qperr_capture_publish(rec, QPERR_EV_ADOPT) && rec->facts.owner.user)
		qperr_sweep_start(rec->dev);
}

static void set_true(const struct rdma_restrack_entry *res, void *alive)
{
	*(bool *)alive = true;
}

static void end_if_gone(struct qperr_record *rec, void *ibdev)
{
	const struct ib_qp *qp = rec->keys.qp;
	bool alive = false;

	if (!(READ_ONCE(rec->facts.notes) & BIT(QPERR_NOTE_ADOPTED)))
		return;
	if_tracked(ibdev, RDMA_RESTRACK_QP, &qp->res, set_true, &alive);
	/* A destroy call that we did see ends the record itself. */
	if (!alive && !READ_ONCE(rec->teardown.destroying))
		qperr_capture_destroyed(rec, 0);
}

void qperr_restrack_recheck(struct work_struct *work)
{
	struct qperr_device *dev = container_of(work, struct qperr_device,
						restrack.recheck_work.work);

	qperr_live_for_each(dev, end_if_gone, dev->ibdev);
}

/* On the workqueue: an ib_client's add() runs with the core's locks held. */
void qperr_restrack_walk(struct work_struct *work)
{
	struct qperr_device *dev = container_of(work, struct qperr_device, restrack.adopt_work);
	struct xarray *table = qperr_restrack_table(dev->ibdev, RDMA_RESTRACK_QP);
	unsigned long id = 0;
	bool more;

	do {
		struct qperr_record *rec = qperr_record_alloc(dev);
		struct found_qp found = {};

		more = copy_next_qp(table, &id, rec, &found);
		if (more && rec)
			adopt(dev->ibdev, rec, &found);
		else if (more)
			qperr_count(dev, QPERR_COUNT_UNRECORDED);
		qperr_record_put(rec);
		cond_resched();
	} while (more && id++ < U32_MAX);

	qperr_by_address_attach_now();
	queue_delayed_work(qperr_wq, &dev->restrack.recheck_work, RECHECK_DELAY);
}

void qperr_restrack_start(struct qperr_device *dev)
{
	lockdep_assert_held(&qperr_devices_mutex);
	if (qperr_restrack_table(dev->ibdev, RDMA_RESTRACK_QP))
		queue_work(qperr_wq, &dev->restrack.adopt_work);
	else
		dev->verbs.blind_spot =
			"this kernel's QPs cannot be listed: older ones have no record";
}

void qperr_restrack_stop(struct qperr_device *dev)
{
	lockdep_assert_held(&qperr_devices_mutex);
	cancel_work_sync(&dev->restrack.adopt_work);
	cancel_delayed_work_sync(&dev->restrack.recheck_work);
}
