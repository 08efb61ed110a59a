// SPDX-License-Identifier: GPL-2.0
/* What libraries and applications print. */
#include "decode/event.h"
#include "input/log/format.h"

#define NCCL_PEER "from peer {peer:w}<"
#define NCCL_DEVICE "hca {dev:w}"

static const struct error_info misleading = {
	NULL, "SPDK aborts its requests", ROLE_CONSEQUENCE,
	"SPDK prints this, with its words about retries, after any error completion. The line "
	"before it has the status."
};

static const struct error_info registration_failed = {
	NULL,
	"memory registration failed",
	ROLE_CAUSE,
	"Memory could not be pinned and registered with the adapter.",
	"nothing",
	{ { HYP_RESOURCE_LIMIT, "the limit on locked memory is too low", "ulimit -l" },
	  { HYP_DMA_FAULT, "GPU memory, with no peer-memory module or DMA-BUF support",
	    "lsmod | grep peermem" } }
};

static const struct error_info modify_failed = {
	NULL,
	"the QP could not be connected",
	ROLE_CAUSE,
	"ibv_modify_qp() failed. On RoCE, the move to RTR resolves the peer's address, and times "
	"out if nothing answers.",
	"nothing",
	{ { HYP_BAD_ADDRESS, "a wrong GID index, or no route or ARP answer from that interface",
	    CHECK_GIDS } }
};

static bool read_libmlx5_host(struct reading *reading)
{
	capture_text(&reading->match, SLOT_TEXT, reading->error->host, LOG_NAME_SIZE);
	return true;
}

static bool read_ucx_syndromes(struct reading *reading)
{
	add_detail(reading->error, "syndrome 0x%02jx", number_at(reading, SLOT_SYNDROME));
	if (number_at(reading, SLOT_A) > 0 || number_at(reading, SLOT_B) > 0)
		add_detail(reading->error, "hardware syndrome 0x%02jx of type 0x%jx",
			   number_at(reading, SLOT_B), number_at(reading, SLOT_A));
	return true;
}

const struct format application_formats[] = {
	{ "libmlx5", "mlx5: {text:w}: got completion with error:", .info = &cut_dump_info,
	  .refine = read_libmlx5_host },

	/* NCCL's vendor code is decimal in every version. */
	{ "NCCL",
	  "Got completion {*}with error {status}, opcode",
	  { "vendor err {vendor}", NCCL_PEER, NCCL_DEVICE } },
	{ "NCCL",
	  "Got completion from peer {*}with status={status}",
	  { "vendor err {vendor}", NCCL_PEER, NCCL_DEVICE } },
	{ "NCCL",
	  "Got completion from peer {*}with status={text:w}({status})",
	  { "vendor_err={vendor}", "vendor err {vendor}", NCCL_PEER, NCCL_DEVICE } },
	{ "NCCL", "NET/IB{*}Got {*}event{*}: {event:t}" },
	{ "NCCL", "async fatal event{*}: {event:t}" },
	{ "NCCL", "Call to ibv_reg_mr{*}failed", .info = &registration_failed },
	{ "NCCL", "Call to ibv_modify_qp failed", .info = &modify_failed },

	{ "UCX",
	  "(synd {syndrome:x} vend {vendor:x}",
	  { "hw_synd {a}/{b}" },
	  .refine = read_ucx_syndromes },
	{ "UCX", "QP {qpn:x} wqe[{a}]: {op:w}", { "dgid {peer:w}" }, .continues = true },
	{ "UCX", "Error CQE{*}QP {qpn:x} {*}synd {syndrome:x}" },
	{ "UCX",
	  "Error on QP {qpn:x} wqe[{a}]: {*}(synd {syndrome:x} vend {vendor:x}",
	  { "opcode {op:w}" } },
	{ "UCX",
	  "send completion with error: {status:t}{=}qpn {qpn:x}",
	  { "vendor_err {vendor:x}", "wrid {a:x}vendor_err {vendor:x}" } },
	{ "UCX", "UCX {*}completion with error: {status:t}" },
	{ "UCX", "IB Async event on {dev:w}: {*}QP {qpn:x} was flushed",
	  MEANS(EVENT, EVENT_LAST_WQE) },
	{ "UCX", "IB Async event on {dev:w}: {event:t}", { "QP {qpn:x}", "QPN {qpn:x}" } },

	{ "perftest", "Failed status {status}: wr_id {a} syndrom {vendor:x}" },
	{ "perftest", "Failed status-{text:t} ({status}): wr_id {a} syndrom {vendor:x}" },

	{ "SPDK", "WC error, {*}status: ({status})", { "qp_num {qpn}" }, .needs_context = true },
	{ "SPDK", "Error on CQ {*}type {op:w}, {*}status: ({status})" },
	{ "SPDK", "CQ error on Queue Pair {*}({status}): {text:w}" },
	{ "SPDK", "CQ error on CQ {*}({status}): {text:w}" },
	{ "SPDK", "but received {text:w} ({cm}) from CM event channel (status = {reason})" },
	{ "SPDK", "CQ error, abort requests after transport retry counter exceeded",
	  .info = &misleading },

	{ "Open MPI",
	  "error polling {*}status number {status}",
	  { "vendor error {vendor}", "to: {peer:w} error polling" } },
	{ "Ceph",
	  "work request returned error for buffer{*}status({status}",
	  { "WCE QP number {qpn}" } },
	{ "Mooncake",
	  "Process failed for slice {*}): {status:t}",
	  { "local_nic: {dev:w}", "peer_nic: {peer:w}" } },
	{ "Ceph", "WCE status({status})", { "WCE QP number {qpn}" }, .needs_context = true },
	{ "Ceph", "handle_async_event{*}evt: {event:t}" },
	{ "libfabric EFA", "efa_rdm_{*}message: {*}({code})", .codes = efa_statuses },
	{ "libfabric EFA", "efa{*}prov_errno: {*}({code})", .codes = efa_statuses },
	{}
};
