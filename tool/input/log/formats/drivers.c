// SPDX-License-Identifier: GPL-2.0
/* What the kernel's RDMA drivers print. */
#include <stdio.h>

#include "decode/event.h"
#include "decode/mlx5.h"
#include "decode/status.h"
#include "input/log/format.h"

#define CQ_OVERRUN 1
#define FIRST_LOST_SYNDROME 0x16

static const struct error_info command_failed = {
	NULL,
	"firmware command failed",
	ROLE_CAUSE,
	"The adapter's firmware refused a command from the driver. Its own syndrome, if any, has "
	"no public table: give it to the vendor.",
	"nothing, or a connection that fails",
	{ { HYP_RESOURCE_LIMIT,
	    "the driver asked for something that this firmware does not support, or past a limit",
	    "devlink dev info; uname -r" },
	  { HYP_DEVICE_FAULT, "the adapter is in a fatal state, or out of resources",
	    "devlink health; rdma resource" } }
};

static const struct error_info command_timed_out = {
	NULL,
	"firmware does not answer",
	ROLE_CAUSE,
	"A command to the adapter's firmware timed out.",
	"status 12, later",
	{ { HYP_DEVICE_FAULT, "the firmware has hung, or its interrupts are lost",
	    CHECK_FIRMWARE } }
};

static const struct error_info dma_fault = {
	NULL,
	"IOMMU fault",
	ROLE_CAUSE,
	"The adapter touched memory that was not mapped for it. A "
	"local protection error often follows.",
	NULL,
	{ { HYP_DMA_FAULT, "a buffer was unmapped too early, or mapped wrongly", CHECK_IOMMU } }
};

static const struct error_info lost_syndrome = {
	NULL,
	"QP error, with its syndrome lost",
	ROLE_CAUSE,
	"The QP had a fatal or access event. Its syndrome was 0x16 or above, and the driver does "
	"not print the value.",
	"status 10, 11 or 12, or nothing",
	{ { HYP_CQ_OVERRUN,
	    "if a CQ error comes just before, the QP probably completes on that CQ; only the order "
	    "links them",
	    CHECK_KERNEL_LOG },
	  { HYP_UNDETERMINED, "with rdma_qperr_mlx5 loaded, the record has the syndrome",
	    CHECK_RECORD } }
};

static const struct error_info send_queue_error = {
	NULL,	    "QP error, with no syndrome",
	ROLE_CAUSE, "The QP failed, and the adapter gave no reason.",
	NULL,	    { { HYP_UNDETERMINED, "an earlier error may explain it", CHECK_KERNEL_LOG } }
};

/* The device is the word before the match, as in "mlx5_0/1: QP 7 error". */
static void read_device_before(struct reading *reading)
{
	const char *start, *end = memrchr(reading->line, '/', reading->match.start - reading->line);

	for (start = end; start && start > reading->line && !strchr(" \n]", start[-1]); start--)
		;
	if (end && reading->match.start - end < 8)
		snprintf(reading->error->device, LOG_NAME_SIZE, "%.*s", (int)(end - start), start);
}

/* The driver looks the raw syndrome up in the table of completion statuses. */
static bool correct_mlx5_text(struct reading *reading)
{
	struct log_error *error = reading->error;
	char words[128];
	int printed =
		status_by_words(capture_text(&reading->match, SLOT_TEXT, words, sizeof(words)));

	read_device_before(reading);
	if (printed < 0 || printed >= FIRST_LOST_SYNDROME) {
		error->info = &lost_syndrome;
	} else if (!printed) {
		error->info = &send_queue_error;
		error->caveat = "The line says 'success' because no syndrome was recorded. The "
				"QP did fail.";
	} else if (syndrome_status(printed) < 0) {
		set_status(error, printed);
		error->caveat =
			"This text is ambiguous. It is right if the kernel's print has been "
			"corrected; otherwise it is a syndrome with no public meaning.";
	} else {
		set_syndrome(error, printed);
		add_detail(error, "syndrome 0x%02x", printed);
		if (syndrome_status(printed) != printed)
			error->caveat = "The text of mlx5's 'QP N error' line is misleading: the "
					"driver looks the syndrome up in the wrong table. This "
					"is its true meaning.";
	}
	if (number_at(reading, SLOT_A) || number_at(reading, SLOT_B))
		add_detail(error, "hardware syndrome 0x%02jx of type 0x%jx",
			   number_at(reading, SLOT_B), number_at(reading, SLOT_A));
	return true;
}

static bool read_cq_syndrome(struct reading *reading)
{
	int64_t syndrome = number_at(reading, SLOT_A);

	if (syndrome == CQ_OVERRUN)
		set_cq_overrun(reading->error);
	else
		set_event(reading->error, EVENT_CQ_ERR);
	add_detail(reading->error, "CQ syndrome 0x%jx%s", syndrome,
		   syndrome == 2 ? " (access violation)" : "");
	return true;
}

static bool read_mlx5_command(struct reading *reading)
{
	const char *end = memrchr(reading->line, '(', reading->match.start - reading->line),
		   *start = end;
	char words[LOG_NAME_SIZE];

	while (start && start > reading->line && !strchr(" :\n", start[-1]))
		start--;
	if (end)
		add_detail(reading->error, "%.*s", (int)(end - start), start);
	add_detail(reading->error, "%s (0x%jx)",
		   capture_text(&reading->match, SLOT_TEXT, words, sizeof(words)),
		   number_at(reading, SLOT_B));
	if (has_capture(reading, SLOT_C))
		add_detail(reading->error, "syndrome 0x%jx", number_at(reading, SLOT_C));
	return true;
}

static bool read_bnxt_command(struct reading *reading)
{
	const struct driver_code *command = driver_code(bnxt_commands,
							number_at(reading, SLOT_CODE));

	add_detail(reading->error, "command 0x%02jx (%s)", number_at(reading, SLOT_CODE),
		   command ? command->name : "not in the driver's table");
	if (has_capture(reading, SLOT_B))
		add_detail(reading->error, "raw status 0x%jx", number_at(reading, SLOT_B));
	return true;
}

static bool read_terminate(struct reading *reading)
{
	int64_t layer = number_at(reading, SLOT_A), type = number_at(reading, SLOT_B),
		code = number_at(reading, SLOT_C);

	set_terminate(reading->error, layer, type, code);
	reading->error->cause.direction = DIRECTION_RECEIVED;
	add_detail(reading->error, "received from the peer: layer %jd, type %jd, code %jd", layer,
		   type, code);
	return true;
}

/* irdma names a CQ or an SRQ in the same field. */
static bool read_irdma_event(struct reading *reading)
{
	if (!number_at(reading, SLOT_A))
		reading->error->qpn = -1;
	return true;
}

const struct format driver_formats[] = {
	{ "mlx5_ib", "dump error cqe", .info = &cut_dump_info },
	{ "mlx5_ib", "WC error: {status}, Message: {text:w}" },
	{ "mlx5_ib", "syndrome {syndrome:x}, vendor syndrome {vendor:x}" },
	{ "mlx5_ib", "QP {qpn} error: {text:t} ({vendor:x} {a:x} {b:x})",
	  .refine = correct_mlx5_text },
	{ "mlx5_core", "CQ error on CQN {cqn:x}, syndrom{*} {a:x}", .refine = read_cq_syndrome },
	{ "mlx5_core",
	  "op_mod({a:x}) failed, status {text:t}({b:x})",
	  { "syndrome ({c:x})" },
	  &command_failed,
	  .refine = read_mlx5_command },
	{ "mlx5_core", "wait_func{*}: {op:w}({a:x}) timeout", .info = &command_timed_out },
	{ "mlx5_core", "wait_func{*}: {op:w}({a:x}) No done completion",
	  .info = &command_timed_out },
	{ "mlx5_core", "device's health compromised", MEANS(EVENT, EVENT_DEVICE_FATAL) },
	{ "mlx5_core", "poll_health{*}Fatal error", MEANS(EVENT, EVENT_DEVICE_FATAL) },
	{ "mlx5_core", "mlx5_core {*}: Link down", MEANS(EVENT, EVENT_PORT_ERR) },
	{ "mlx5_core", "mlx5_core {*}IO_PAGE_FAULT", .info = &dma_fault },

	{ "mlx4_ib",
	  "local QP operation err (QPN {qpn:x}, WQE",
	  { "vendor syndrome {vendor:x}" },
	  MEANS(STATUS, WC_LOC_QP_OP) },
	{ "mlx4_core", "CQ overrun on CQN {cqn:x}", .info = &cq_overrun_info },
	{ "mlx4_core", "CQ access violation on CQN {cqn:x}", MEANS(EVENT, EVENT_CQ_ERR) },
	{ "mlx4_core", "mlx4_core {*}Internal error detected", MEANS(EVENT, EVENT_DEVICE_FATAL) },
	{ "mlx4_core", "mlx4_core {*}command {op:w} failed: fw status", .info = &command_failed },
	{ "mlx4_core", "mlx4_core {*}command {op:w} timed out", .info = &command_timed_out },

	{ "irdma", "abnormal ae_id = {code:x} bool qp={a} qp_id = {qpn}", .codes = irdma_events,
	  .refine = read_irdma_event },
	{ "irdma", "Processing an iWARP related AE for CQ misc = {code:x}", .codes = irdma_events },
	{ "irdma", "Cmd Error][op_code={op:w}]", .info = &command_failed },
	{ "bnxt_re", "cmdq[{a:x}]={code:x} status {b:x}", .info = &command_failed,
	  .refine = read_bnxt_command },
	{ "bnxt_re", "cmdq[{a:x}]={code:x} {*}timedout", .info = &command_timed_out,
	  .refine = read_bnxt_command },
	{ "bnxt_re", "FW STALL Detected. cmdq[{a:x}]={code:x}", .info = &command_timed_out,
	  .refine = read_bnxt_command },
	{ "bnxt_re", "CQ Processed Req {*}with status {code:x}", .codes = bnxt_requester },
	{ "qedr", "POLL CQ with {status:w}.", { "CQ icid={cqn:x}", "QP icid={qpn:x}" } },
	{ "cxgb4", "AE qpid {qpn} opcode {a} status {code:x}", .codes = cxgb4_statuses },
	{ "cxgb4", "Unexpected cqe_status {code:x} for QPID={qpn:x}", .codes = cxgb4_statuses },
	{ "hns", "error cqe status {code:x}:", .codes = hns_statuses, .needs_context = true },
	{ "hns", "invalid request local work queue {qpn:x} error", MEANS(EVENT, EVENT_QP_REQ_ERR) },
	{ "hns", "local access violation work queue {qpn:x} error",
	  MEANS(EVENT, EVENT_QP_ACCESS_ERR) },
	{ "hns", "local work queue {qpn:x} catast", MEANS(EVENT, EVENT_QP_FATAL) },
	{ "hns", "CQ 0x{cqn:x} overflow", .info = &cq_overrun_info },
	{ "efa", "The device didn't send any completion for admin cmd {op:w}(",
	  .info = &command_timed_out },

	{ "siw", "got TERMINATE. layer {a}, type {b}, code {c}", .refine = read_terminate },
	{ "rxe", "qp#{qpn} {*}non-flush error status = {status}" },
	{ "rxe", "cq#{cqn} rxe_cq_post: queue full", .info = &cq_overrun_info },
	{ "ib_core", "Fatal error ({event}) on MAD QP ({qpn})" },
	{ "ib_core", "Port: {a} Link DOWN", MEANS(EVENT, EVENT_PORT_ERR) },
	{}
};
