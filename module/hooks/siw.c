// SPDX-License-Identifier: GPL-2.0
/* Soft iWARP: TERMINATE messages, overruns and processes' completions. */
#include <rdma/siw-abi.h>

#include "base/clock.h"
#include "capture/errors.h"
#include "compat/compat.h"
#include "compat/siw.h"
#include "hooks/async.h"
#include "hooks/tables.h"
#include "record/live.h"

/* struct siw_qp begins with its ib_qp, and struct siw_cq with its ib_cq. */

static enum ib_wc_status verbs_status(u32 status)
{
	static const u8 statuses[] = {
		[SIW_WC_LOC_LEN_ERR] = IB_WC_LOC_LEN_ERR,
		[SIW_WC_LOC_PROT_ERR] = IB_WC_LOC_PROT_ERR,
		[SIW_WC_LOC_QP_OP_ERR] = IB_WC_LOC_QP_OP_ERR,
		[SIW_WC_WR_FLUSH_ERR] = IB_WC_WR_FLUSH_ERR,
		[SIW_WC_BAD_RESP_ERR] = IB_WC_BAD_RESP_ERR,
		[SIW_WC_LOC_ACCESS_ERR] = IB_WC_LOC_ACCESS_ERR,
		[SIW_WC_REM_ACCESS_ERR] = IB_WC_REM_ACCESS_ERR,
		[SIW_WC_REM_INV_REQ_ERR] = IB_WC_REM_INV_REQ_ERR,
	};

	return status < ARRAY_SIZE(statuses) ? statuses[status] : IB_WC_GENERAL_ERR;
}

static void completed(const void *qp, u32 status)
{
	struct qperr_record *rec;

	if (status == SIW_WC_SUCCESS)
		return;
	rcu_read_lock();
	rec = qperr_live_by_qp(qp);
	/* A kernel ULP's completions are seen when it polls. */
	if (rec && rec->facts.owner.user)
		qperr_capture_completion(rec, verbs_status(status), 0, qperr_now());
	rcu_read_unlock();
}

static int on_send_complete(struct kprobe *probe, struct pt_regs *regs)
{
	completed((void *)qperr_argument(regs, 0), qperr_argument(regs, 3));
	return 0;
}

static int on_receive_complete(struct kprobe *probe, struct pt_regs *regs)
{
	completed((void *)qperr_argument(regs, 0), qperr_argument(regs, 4));
	return 0;
}

static int on_cq_event(struct kprobe *probe, struct pt_regs *regs)
{
	if ((int)qperr_argument(regs, 1) == IB_EVENT_CQ_ERR)
		qperr_async_cq_error((void *)qperr_argument(regs, 0));
	return 0;
}

static void terminated(const void *qp, const struct qperr_terminate *terminate)
{
	struct qperr_record *rec;

	rcu_read_lock();
	rec = qperr_live_by_qp(qp);
	if (rec)
		qperr_capture_terminate(rec, terminate);
	rcu_read_unlock();
}

static int on_terminate_sent(struct kprobe *probe, struct pt_regs *regs)
{
	struct qperr_terminate terminate = {
		.layer = qperr_argument(regs, 1),
		.type = qperr_argument(regs, 2),
		.code = qperr_argument(regs, 3),
		.sent = true,
	};

	terminated((void *)qperr_argument(regs, 0), &terminate);
	return 0;
}

static int on_terminate_received(struct kprobe *probe, struct pt_regs *regs)
{
	const struct ib_qp *qp = (void *)qperr_argument(regs, 0);
	struct qperr_terminate terminate = {};

	/* siw too calls any other header bogus. */
	if (qperr_siw_read_terminate(qp, &terminate.layer, &terminate.type, &terminate.code))
		terminated(qp, &terminate);
	return 0;
}

#define IN_SIW .module = "siw", .built_in = IS_BUILTIN(CONFIG_RDMA_SIW)
#define FOR_USERS .for_users_of = RDMA_DRIVER_SIW

struct qperr_hook qperr_siw_hooks[] = {
	{ "siw_sqe_complete", IN_SIW, FOR_USERS, .on_entry = on_send_complete },
	{ "siw_rqe_complete", IN_SIW, FOR_USERS, .on_entry = on_receive_complete },
	{ "siw_cq_event", IN_SIW, .on_entry = on_cq_event },
	{ "siw_init_terminate", IN_SIW, .on_entry = on_terminate_sent },
	{ "siw_proc_terminate", IN_SIW, .on_entry = on_terminate_received },
	{}
};
