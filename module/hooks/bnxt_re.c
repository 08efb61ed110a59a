// SPDX-License-Identifier: GPL-2.0
/* Broadcom's bnxt_re: the firmware's reason, of which the driver makes one of three events. */
#include "compat/bnxt_re.h"
#include "compat/compat.h"
#include "hooks/tables.h"
#include "rdma_qperr_provider.h"

/* The driver's roce_hsi.h names the reasons. Only those whose name is plain get a status. */
static enum ib_wc_status requester_status(u8 reason)
{
	switch (reason) {
	case 0x02:
		return IB_WC_RETRY_EXC_ERR;
	case 0x03:
		return IB_WC_RNR_RETRY_EXC_ERR;
	default:
		return 0;
	}
}

static enum ib_wc_status responder_status(u8 reason)
{
	switch (reason) {
	case 0x03: /* the message exceeds the receive */
		return IB_WC_LOC_LEN_ERR;
	case 0x06 ... 0x0d: /* the rkey, or its domain, rights or range */
		return IB_WC_LOC_ACCESS_ERR;
	default:
		return 0;
	}
}

static bool read_reason(const void *event, struct rdma_qperr_reason *reason)
{
	struct qperr_bnxt_qp_error error;

	if (copy_from_kernel_nofault(&error, event, sizeof(error)) ||
	    (error.type & QPERR_BNXT_TYPE_MASK) != QPERR_BNXT_QP_EVENT ||
	    error.event != QPERR_BNXT_QP_ERROR)
		return false;
	reason->qpn = le32_to_cpu(error.qpn);
	/* With both, the driver too goes by the responder's. With neither, the owner stopped it. */
	if (error.responder_reason) {
		reason->list = RDMA_QPERR_RESPONDER_CODE;
		reason->code = error.responder_reason;
		reason->status = responder_status(error.responder_reason);
	} else {
		reason->list = RDMA_QPERR_REQUESTER_CODE;
		reason->code = error.requester_reason;
		reason->status = requester_status(error.requester_reason);
	}
	return reason->code;
}

/* Another build's arguments may be anything, but then they name no QP and its number. */
static int on_event(struct kprobe *probe, struct pt_regs *regs)
{
	struct rdma_qperr_reason reason = { .driver_id = RDMA_DRIVER_BNXT_RE, .fatal = true };
	unsigned long member = qperr_argument(regs, 2), distance;

	if (!read_reason((void *)qperr_argument(regs, 1), &reason))
		return 0;
	for (distance = QPERR_BNXT_MIN_DISTANCE; distance <= QPERR_BNXT_MAX_DISTANCE;
	     distance += sizeof(long)) {
		if (rdma_qperr_report_reason((void *)(member - distance), &reason))
			break;
	}
	return 0;
}

#define IN_BNXT_RE .module = "bnxt_re", .built_in = IS_BUILTIN(CONFIG_INFINIBAND_BNXT_RE)

struct qperr_hook qperr_bnxt_re_hooks[] = {
	{ "bnxt_re_aeq_handler", IN_BNXT_RE, .on_entry = on_event },
	{},
};
