// SPDX-License-Identifier: GPL-2.0
/* No wrapper holds a lock across the driver's call: some drivers come back in for inner QPs. */
#include <linux/srcu.h>

#include "base/clock.h"
#include "capture/attributes.h"
#include "capture/errors.h"
#include "capture/lifecycle.h"
#include "capture/refused_call.h"
#include "capture/refused_move.h"
#include "capture/teardown.h"
#include "compat/allocating_ops.h"
#include "compat/create_qp.h"
#include "device/device.h"
#include "hooks/async.h"
#include "hooks/rxe.h"
#include "hooks/verbs.h"
#include "record/live.h"

#define MAX_DRIVERS 64

/*
 * Destroy is first, so that no QP is recorded whose end we would miss.
 *
 * The arguments of this file's macros are names and declarations, which checkpatch misreads:
 * checkpatch: ignore MULTISTATEMENT_MACRO_USE_DO_WHILE,COMPLEX_MACRO
 * checkpatch: ignore MACRO_ARG_REUSE,MACRO_ARG_PRECEDENCE,SPACING
 */
#define FOR_EACH_OP(apply)                              \
	apply(destroy_qp);                              \
	apply(modify_qp);                               \
	apply(poll_cq);                                 \
	apply(create_qp);                               \
	apply(create_cq);                               \
	QPERR_IF_CREATE_USER_CQ(apply(create_user_cq);) \
	QPERR_IF_REG_DMABUF(apply(reg_user_mr_dmabuf);) \
	apply(reg_user_mr)

#define DECLARE_OP(op) typeof_member(struct ib_device, ops.op) op

struct originals {
	FOR_EACH_OP(DECLARE_OP);
};

/*
 * By driver, so that a poll finds its way without a search. An entry stays
 * after its last device goes, for callers that are still on their way in.
 */
static typeof_member(struct originals, poll_cq) polls[MAX_DRIVERS] __read_mostly;
/* The other operations can differ between a driver's iWARP devices and the rest, as irdma's do. */
static struct family {
	struct originals ops;
	unsigned int devices;
} families[MAX_DRIVERS][2] __read_mostly;

DEFINE_STATIC_SRCU(sleeping_callers);

static struct family *family_of(const struct ib_device *ibdev)
{
	return &families[ibdev->ops.driver_id][ibdev->node_type == RDMA_NODE_RNIC];
}

static const struct originals *originals_of(const struct ib_device *ibdev)
{
	return &family_of(ibdev)->ops;
}

/*
 * The hot path. A poll never sleeps, so a Tasks RCU grace period covers it and
 * it needs no count, except where the driver's spinlocks do sleep.
 */
static int wrap_poll_cq(struct ib_cq *cq, int budget, struct ib_wc *wc)
{
	int polled, left;

	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		rcu_read_lock();
	polled = polls[cq->device->ops.driver_id](cq, budget, wc);
	for (left = polled; left > 0; left--, wc++) {
		if (unlikely(wc->status != IB_WC_SUCCESS)) {
			qperr_capture_polled(cq, wc, left);
			break;
		}
	}
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		rcu_read_unlock();
	return polled;
}

static void watch_handlers(const struct ib_qp *qp, const struct ib_qp_init_attr *init)
{
	/* An XRC target's events skip the handler that the core gives every other QP. */
	if (qp->event_handler && init->qp_type != IB_QPT_XRC_TGT)
		qperr_async_watch_handler(qp->event_handler);
	else
		qperr_async_watch_handler(init->event_handler);
	if (init->send_cq)
		qperr_async_watch_handler(init->send_cq->event_handler);
	if (init->recv_cq)
		qperr_async_watch_handler(init->recv_cq->event_handler);
	if (init->srq)
		qperr_async_watch_handler(init->srq->event_handler);
}

static qperr_create_result wrap_create_qp(qperr_create_target *target, struct ib_qp_init_attr *init,
					  struct ib_udata *udata)
{
	struct ib_device *ibdev = qperr_create_device(target, init);
	int cookie = srcu_read_lock(&sleeping_callers);
	bool has_ring = ibdev->ops.driver_id == RDMA_DRIVER_RXE;
	struct qperr_rxe_creation creation = {};
	qperr_create_result result;
	struct qperr_call call;
	struct ib_qp *qp;

	if (has_ring)
		qperr_rxe_creation_begin(&creation);
	qperr_call_begin(&call, udata);
	result = originals_of(ibdev)->create_qp(target, init, udata);
	qperr_call_end_qp(&call, ibdev, qperr_create_pd(target), init, qperr_create_error(result));
	if (has_ring)
		qperr_rxe_creation_end(&creation);
	qp = qperr_created_qp(target, result);
	if (qp && !udata)
		watch_handlers(qp, init);
	if (qp)
		qperr_capture_created(ibdev, qp, qperr_create_pd(target), init, udata,
				      creation.send_ring);
	srcu_read_unlock(&sleeping_callers, cookie);
	return result;
}

static void capture_modify(struct qperr_record *rec, struct ib_qp *qp,
			   const struct ib_qp_attr *attr, int mask, u64 time, int err)
{
	struct qperr_move move;
	unsigned long flags;

	/* TCP finds an iWARP QP's path, so the rest of what it is given means nothing. */
	if (qperr_device_is_iwarp(rec->dev))
		mask &= IB_QP_STATE | IB_QP_PORT;
	qperr_move_fill(&move, attr, mask, err);
	if (!qperr_record_lock(rec, flags))
		return;
	qperr_capture_move(rec, &move, time);
	rec->facts.refused.seen_by_wrapper = err && qperr_is_connecting(attr->qp_state, mask);
	WRITE_ONCE(rec->check.may_pin, true);
	qperr_record_unlock(rec, flags);
	if (err)
		qperr_refused_move_look_up(rec);
	else
		qperr_capture_local_end(rec, qp->device, mask);
}

static int watch_modify(struct qperr_record *rec, struct ib_qp *qp, struct ib_qp_attr *attr,
			int mask, struct ib_udata *udata)
{
	enum qperr_step step = qperr_teardown_step(rec, attr->qp_state, mask);
	bool first = step && qperr_teardown_begin(rec, qp, step);
	u64 time = first ? READ_ONCE(rec->facts.teardown.time) : qperr_now();
	int err;

	WRITE_ONCE(rec->verbs.caller, current);
	err = originals_of(qp->device)->modify_qp(qp, attr, mask, udata);
	WRITE_ONCE(rec->verbs.caller, NULL);
	capture_modify(rec, qp, attr, mask, time, err);
	if (step && err)
		qperr_teardown_refused(rec, first);
	else if (step == QPERR_STEP_RESET)
		qperr_capture_reset(rec, qperr_now());
	return err;
}

static int wrap_modify_qp(struct ib_qp *qp, struct ib_qp_attr *attr, int mask,
			  struct ib_udata *udata)
{
	int cookie = srcu_read_lock(&sleeping_callers);
	struct qperr_record *rec = qperr_live_get(qp);
	int err;

	if (rec)
		err = watch_modify(rec, qp, attr, mask, udata);
	else
		err = originals_of(qp->device)->modify_qp(qp, attr, mask, udata);
	qperr_record_put(rec);
	srcu_read_unlock(&sleeping_callers, cookie);
	return err;
}

static int watch_destroy(struct qperr_record *rec, struct ib_qp *qp, struct ib_udata *udata)
{
	bool first = qperr_teardown_begin(rec, qp, QPERR_STEP_DESTROY);
	int err;

	WRITE_ONCE(rec->verbs.caller, current);
	err = originals_of(qp->device)->destroy_qp(qp, udata);
	if (err)
		qperr_teardown_refused(rec, first);
	qperr_capture_destroyed(rec, err);
	WRITE_ONCE(rec->verbs.caller, NULL);
	return err;
}

static int wrap_destroy_qp(struct ib_qp *qp, struct ib_udata *udata)
{
	int cookie = srcu_read_lock(&sleeping_callers);
	struct qperr_record *rec = qperr_live_get(qp);
	int err;

	if (rec)
		err = watch_destroy(rec, qp, udata);
	else
		err = originals_of(qp->device)->destroy_qp(qp, udata);
	qperr_record_put(rec);
	srcu_read_unlock(&sleeping_callers, cookie);
	return err;
}

static int watch_create_cq(typeof_member(struct originals, create_cq) original, struct ib_cq *cq,
			   const struct ib_cq_init_attr *attr, qperr_create_cq_data *data)
{
	int cookie = srcu_read_lock(&sleeping_callers);
	struct qperr_call call;
	int err;

	qperr_call_begin(&call, cq->uobject);
	err = original(cq, attr, data);
	qperr_call_end_cq(&call, cq, attr->cqe, err);
	srcu_read_unlock(&sleeping_callers, cookie);
	return err;
}

static int wrap_create_cq(struct ib_cq *cq, const struct ib_cq_init_attr *attr,
			  qperr_create_cq_data *data)
{
	return watch_create_cq(originals_of(cq->device)->create_cq, cq, attr, data);
}

#ifdef HAVE_CREATE_USER_CQ
static int wrap_create_user_cq(struct ib_cq *cq, const struct ib_cq_init_attr *attr,
			       qperr_create_cq_data *data)
{
	return watch_create_cq(originals_of(cq->device)->create_user_cq, cq, attr, data);
}
#endif

static struct ib_mr *wrap_reg_user_mr(struct ib_pd *pd, u64 start, u64 length, u64 iova, int access,
				      QPERR_DMAH_AND(struct ib_udata *udata))
{
	int cookie = srcu_read_lock(&sleeping_callers);
	struct qperr_call call;
	struct ib_mr *mr;

	qperr_call_begin(&call, true);
	mr = originals_of(pd->device)
		     ->reg_user_mr(pd, start, length, iova, access, QPERR_PASS_DMAH_AND(udata));
	if (access & IB_ACCESS_ON_DEMAND)
		qperr_call_end_unpinned_mr(&call, pd->device, length, PTR_ERR_OR_ZERO(mr));
	else
		qperr_call_end_mr(&call, pd->device, start, length, PTR_ERR_OR_ZERO(mr));
	srcu_read_unlock(&sleeping_callers, cookie);
	return mr;
}

#ifdef HAVE_REG_DMABUF
static struct ib_mr *wrap_reg_user_mr_dmabuf(struct ib_pd *pd, u64 offset, u64 length, u64 iova,
					     int fd, int access,
					     QPERR_DMAH_AND(qperr_reg_dmabuf_data *data))
{
	int cookie = srcu_read_lock(&sleeping_callers);
	struct qperr_call call;
	struct ib_mr *mr;

	qperr_call_begin(&call, true);
	mr = originals_of(pd->device)
		     ->reg_user_mr_dmabuf(pd, offset, length, iova, fd, access,
					  QPERR_PASS_DMAH_AND(data));
	qperr_call_end_unpinned_mr(&call, pd->device, length, PTR_ERR_OR_ZERO(mr));
	srcu_read_unlock(&sleeping_callers, cookie);
	return mr;
}
#endif

#define TAKE_WRAPPER(op) (all.op = wrap_##op)
#define READ_OP(op) (all.op = READ_ONCE(ops->op))
#define REPLACE_OP(op) (void)(now.op && cmpxchg(&ibdev->ops.op, from->op, to->op))

static struct originals our_wrappers(void)
{
	struct originals all;

	FOR_EACH_OP(TAKE_WRAPPER);
	return all;
}

static struct originals read_ops(const struct ib_device_ops *ops)
{
	struct originals all;

	FOR_EACH_OP(READ_OP);
	return all;
}

/* Returns true if the slots now equal @to. An empty one stays empty. */
static bool replace_ops(struct ib_device *ibdev, const struct originals *from,
			const struct originals *to)
{
	struct originals now = read_ops(&ibdev->ops);

	FOR_EACH_OP(REPLACE_OP);
	now = read_ops(&ibdev->ops);
	return !memcmp(&now, to, sizeof(now));
}

static bool fits_siblings(const struct ib_device *ibdev, const struct originals *own)
{
	const struct family *family = family_of(ibdev);
	unsigned int id = ibdev->ops.driver_id;

	if (family->devices)
		return !memcmp(&family->ops, own, sizeof(*own));
	return !(families[id][0].devices + families[id][1].devices) || polls[id] == own->poll_cq;
}

bool qperr_verbs_wrap(struct qperr_device *dev)
{
	struct originals own = read_ops(&dev->ibdev->ops), wrappers = our_wrappers();
	unsigned int id = dev->driver_id;

	lockdep_assert_held(&qperr_devices_mutex);
	if (id >= MAX_DRIVERS) {
		dev->verbs.blind_spot = "its driver's id is past our table: no QP is recorded";
		return false;
	}
	if (!fits_siblings(dev->ibdev, &own)) {
		dev->verbs.blind_spot =
			"its operations differ from its siblings': no QP is recorded";
		return false;
	}
	if (!family_of(dev->ibdev)->devices++) {
		family_of(dev->ibdev)->ops = own;
		WRITE_ONCE(polls[id], own.poll_cq);
	}
	replace_ops(dev->ibdev, &own, &wrappers);
	dev->verbs.wrapped = true;
	return true;
}

/* Fails while another module's wrapper is on top of ours. */
bool qperr_verbs_unwrap(struct qperr_device *dev)
{
	struct originals wrappers = our_wrappers();

	lockdep_assert_held(&qperr_devices_mutex);
	if (!dev->verbs.wrapped)
		return true;
	if (!replace_ops(dev->ibdev, &wrappers, originals_of(dev->ibdev)))
		return false;
	qperr_verbs_forget(dev);
	return true;
}

void qperr_verbs_forget(struct qperr_device *dev)
{
	lockdep_assert_held(&qperr_devices_mutex);
	if (dev->verbs.wrapped)
		family_of(dev->ibdev)->devices--;
	dev->verbs.wrapped = false;
}

void qperr_verbs_wait_for_callers(void)
{
	/* Those that have read a wrapper's address, but are not counted yet; and every poll. */
	synchronize_rcu_tasks();
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		synchronize_rcu();
	synchronize_srcu(&sleeping_callers);
	/* Those that are no longer counted, but have not returned yet. */
	synchronize_rcu_tasks();
}
