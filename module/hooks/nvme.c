// SPDX-License-Identifier: GPL-2.0
/* NVMe's timeouts, and its Connect command, which a target can refuse over a good connection. */
#include <linux/blk-mq.h>
#include <linux/blkdev.h>

#include "base/clock.h"
#include "capture/motive.h"
#include "compat/compat.h"
#include "hooks/tables.h"

#define STATUS_MASK 0x7ff
/* Those of the fabrics commands. The host makes up others when the transport fails. */
#define FIRST_FABRICS_STATUS 0x180
#define LAST_FABRICS_STATUS 0x1bf

static int on_connect_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	int result = regs_return_value(regs);
	struct qperr_motive motive = {
		.cause.kind = QPERR_CAUSE_LOGIN_REFUSED,
		.cause.status = result & STATUS_MASK,
	};
	const void *controller;

	if (result < 0 || motive.cause.status < FIRST_FABRICS_STATUS ||
	    motive.cause.status > LAST_FABRICS_STATUS)
		return 0;
	motive.cause.time = qperr_now();
	memcpy(&controller, instance->data, sizeof(controller));
	qperr_motive_leave(controller, &motive);
	return 0;
}

/* The queue is also its QP's context. The stack of the teardown says whether this ended it. */
static int on_timeout(struct kprobe *probe, struct pt_regs *regs)
{
	const struct request *request = (void *)qperr_argument(regs, 0);
	struct qperr_motive motive = {
		.cause = { .time = qperr_now(), .status = jiffies_to_msecs(request->timeout) },
	};

	qperr_motive_leave(request->mq_hctx->driver_data, &motive);
	return 0;
}

#define IN_NVME_RDMA .module = "nvme_rdma", .built_in = IS_BUILTIN(CONFIG_NVME_RDMA)
#define IN_FABRICS .module = "nvme_fabrics", .built_in = IS_BUILTIN(CONFIG_NVME_FABRICS)

struct qperr_hook qperr_nvme_hooks[] = {
	{ "nvme_rdma_timeout", IN_NVME_RDMA, .on_entry = on_timeout },
	{ "nvmf_connect_admin_queue", IN_FABRICS, .on_return = on_connect_return },
	{ "nvmf_connect_io_queue", IN_FABRICS, .on_return = on_connect_return },
	{},
};
