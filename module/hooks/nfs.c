// SPDX-License-Identifier: GPL-2.0
/* The NFS client closes an idle connection and a dead one alike. Its timer tells them apart. */
#include <linux/sunrpc/sched.h>

#include "base/clock.h"
#include "capture/motive.h"
#include "compat/compat.h"
#include "hooks/tables.h"

#define TIMER "xprt_rdma_timer"

/* A request went unanswered, and this forces a reconnect. */
static int on_timer(struct kprobe *probe, struct pt_regs *regs)
{
	const struct rpc_task *task = (void *)qperr_argument(regs, 1);
	struct qperr_motive motive = {
		.cause = { .time = qperr_now(), .kind = QPERR_CAUSE_OWNER_RECOVERY, .found = true },
		.function = TIMER,
	};

	motive.cause.status = min_t(s64, ktime_ms_delta(ktime_get(), task->tk_start), S32_MAX);
	qperr_motive_leave((void *)qperr_argument(regs, 0), &motive);
	return 0;
}

#define IN_RPCRDMA .module = "rpcrdma", .built_in = IS_BUILTIN(CONFIG_SUNRPC_XPRT_RDMA)

struct qperr_hook qperr_nfs_hooks[] = {
	{ TIMER, IN_RPCRDMA, .on_entry = on_timer },
	{},
};
