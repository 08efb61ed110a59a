// SPDX-License-Identifier: GPL-2.0
/*
 * Intel's irdma: the adapter's event, of which the driver makes one of three.
 * An event has a QP's number but no device. The driver's tasklet looks that QP
 * up next, and takes a reference, which shows us the QP.
 */
#include <linux/percpu.h>

#include "compat/compat.h"
#include "compat/irdma.h"
#include "hooks/tables.h"
#include "rdma_qperr_provider.h"

/* Lasts until the decoder's next call. The tasklet calls it until the ring is empty. */
struct decoding {
	const struct task_struct *task;
	const void *info;
	struct qperr_irdma_event event;
};

static DEFINE_PER_CPU(struct decoding, decodings);

/* The codes are in the driver's defs.h, and the statuses are those of its own flushes. */
static enum ib_wc_status status_of(u16 code)
{
	switch (code) {
	case 0x20d:
		return IB_WC_REM_ACCESS_ERR;
	case 0x20e:
		return IB_WC_REM_OP_ERR;
	case 0x303:
		return IB_WC_LOC_LEN_ERR;
	case 0x50a:
		return IB_WC_RETRY_EXC_ERR;
	case 0x50f:
		return IB_WC_RNR_RETRY_EXC_ERR;
	default:
		return 0;
	}
}

/* The steps of a TCP connection, and notices. The driver fails no QP for these. */
static bool is_ordinary(u16 code)
{
	switch (code) {
	case 0x201 ... 0x203:
	case 0x501 ... 0x503:
	case 0x509:
	case 0x50c:
	case 0x50e:
	case 0x520:
	case 0x601 ... 0x603:
	case 0x900:
		return true;
	default:
		return false;
	}
}

static int on_decode(struct kprobe *probe, struct pt_regs *regs)
{
	*this_cpu_ptr(&decodings) = (struct decoding){ .task = current,
						       .info = (void *)qperr_argument(regs, 1) };
	return 0;
}

static int on_decoded(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct decoding *decoding = this_cpu_ptr(&decodings);
	const void *aeq;

	memcpy(&aeq, instance->data, sizeof(aeq));
	if (!(int)regs_return_value(regs) && decoding->task == current)
		decoding->event = qperr_irdma_read_event(aeq, decoding->info);
	return 0;
}

static int on_reference(struct kprobe *probe, struct pt_regs *regs)
{
	struct decoding *decoding = this_cpu_ptr(&decodings);
	u16 code = decoding->event.code;
	/* Newer adapters have new notices, so only a known code is a failure by itself. */
	struct rdma_qperr_reason reason = {
		.driver_id = RDMA_DRIVER_I40IW,
		.qpn = decoding->event.number,
		.code = code,
		.list = RDMA_QPERR_EVENT_CODE,
		.status = status_of(code),
		.fatal = status_of(code),
	};

	if (code && decoding->task == current && !is_ordinary(code) &&
	    rdma_qperr_report_reason((void *)qperr_argument(regs, 0), &reason))
		decoding->event.code = 0;
	return 0;
}

#define IN_IRDMA .module = "irdma", .built_in = IS_BUILTIN(CONFIG_INFINIBAND_IRDMA)

struct qperr_hook qperr_irdma_hooks[] = {
	{ "irdma_sc_get_next_aeqe", IN_IRDMA, .on_entry = on_decode },
	{ "irdma_sc_get_next_aeqe", IN_IRDMA, .on_return = on_decoded },
	{ "irdma_qp_add_ref", IN_IRDMA, .on_entry = on_reference },
	{}
};
