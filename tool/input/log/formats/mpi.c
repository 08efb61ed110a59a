// SPDX-License-Identifier: GPL-2.0
/* What the MPIs print, and UCX and libfabric, which lie under them and under much else. */
#include <errno.h>

#include "base/memory.h"
#include "decode/event.h"
#include "decode/status.h"
#include "input/log/format.h"
#include "input/log/refused_call.h"

#define EFA_UNRESPONSIVE 13
#define OF_UCX MARKS("uc[xps]|nixl")
#define UCX_PORT " on {dev:w}:{port}/{link:w} ("
#define OPEN_MPI_FIELDS                                                                \
	{                                                                              \
		"Local host: {host:w}", "Local device: {dev:w}", "Peer host: {peer:w}" \
	}

static const struct error_info endpoint_timeout = {
	NULL,
	"UCX endpoint timeout",
	ROLE_SYMPTOM,
	"UCX gave up on a peer that did not answer. This end is often the victim.",
	"nothing, or it failed earlier",
	.topic = TOPIC_SILENCE
};

static const struct error_info no_common_transport = {
	NULL,
	"UCX has no transport to the peer",
	ROLE_CAUSE,
	"No device of this end can reach one of the peer's, judging by their addresses. No packet "
	"was sent.",
	"the same line",
	{ { HYP_SETTINGS_MISMATCH,
	    "UCX_TLS or UCX_NET_DEVICES leaves the two ends no transport in common, or one end "
	    "sees no adapter",
	    "ucx_info -d | grep -E 'Transport|Device'" },
	  { HYP_BAD_ADDRESS, "their ports differ in link layer, subnet, IP version or P_Key",
	    CHECK_GIDS } },
	"the same run with UCX_TLS and UCX_NET_DEVICES unset on both ends"
};

static const struct error_info ofi_failed = {
	NULL,
	"a libfabric operation failed",
	ROLE_SYMPTOM,
	"The number is an errno, and no code of the adapter. An earlier line may have the reason.",
	NULL,
	{ { HYP_PEER_PROCESS_DIED, "another rank died first", CHECK_PEER_ALIVE },
	  { HYP_NEVER_REACHED_PEER,
	    "if it fails at the start, the chosen provider or adapter cannot reach the peer",
	    "fi_info; rdma link" } },
	"FI_LOG_LEVEL=warn, which prints the provider's code"
};

static const struct error_info openib_unusable = {
	NULL,
	"Open MPI's openib cannot use the adapter",
	ROLE_SYMPTOM,
	"Open MPI goes on without its old openib component. That does no harm if UCX or libfabric "
	"carries the traffic.",
	NULL,
	{ { HYP_NOT_SUPPORTED,
	    "openib is off for InfiniBand since 4.0, needs rdmacm on RoCE, and does not know new "
	    "adapters",
	    "ompi_info | grep -E 'pml|btl'" },
	  { HYP_RESOURCE_LIMIT, "the limit on locked memory is too low", CHECK_MEMLOCK } },
	"--mca pml ucx --mca btl ^openib: if that runs, nothing is wrong with the adapter"
};

static const struct error_info few_translations = {
	NULL,
	"the adapter can register only part of the memory",
	ROLE_SYMPTOM,
	"Large jobs may fail to register memory, or hang.",
	NULL,
	{ { HYP_RESOURCE_LIMIT, "mlx4_core's log_num_mtt or log_mtts_per_seg is too low",
	    "grep . /sys/module/mlx4_core/parameters/*mtt*" } }
};

static bool read_ucx_syndromes(struct reading *reading)
{
	add_detail(reading->error, "syndrome 0x%02jx", number_at(reading, SLOT_SYNDROME));
	if (number_at(reading, SLOT_A) > 0 || number_at(reading, SLOT_B) > 0)
		add_detail(reading->error, "hardware syndrome 0x%02jx of type 0x%jx",
			   number_at(reading, SLOT_B), number_at(reading, SLOT_A));
	return true;
}

bool read_efa_words(struct reading *reading)
{
	static struct {
		int code;
		struct expression words;
	} texts[] = {
		{ 5, { "Local memory registration is invalid|Invalid local key" } },
		{ 7, { "Remote memory registration is invalid" } },
		{ 9, { "queue pair \\(QP\\) number" } },
		{ 10, { "Destination resource not ready" } },
		{ 14, { "No valid address handle at remote" } },
		{ 15, { "Unreachable remote" } },
		{ 4126, { "Unresponsive receiver \\(reachable" } },
		{ 13, { "Unresponsive re(?:mote|ceiver) \\((?:was|connection) previously" } },
	};
	static struct expression unresponsive = { "Unresponsive re(?:mote|ceiver)" };
	struct span line = line_around(reading);
	const struct driver_code *code;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(texts); i++) {
		if (!expression_is_in(&texts[i].words, line))
			continue;
		code = driver_code(efa_statuses, texts[i].code);
		reading->error->info = driver_code_info(code);
		add_detail(reading->error, "EFA code %u (%s)", code->value, code->name);
		return true;
	}
	/* Versions without code 15 say this whether or not the peer had ever answered. */
	if (!expression_is_in(&unresponsive, line))
		return false;
	reading->error->info = efa_status_info(WC_RESP_TIMEOUT);
	return true;
}

static bool read_efa_code(struct reading *reading)
{
	static struct expression earlier_answer = { "previously" };
	int64_t code = number_at(reading, SLOT_CODE);

	/* It is an errno that libfabric met itself. */
	if (code < 0) {
		reading->error->info = &ofi_failed;
		*reading->error->detail = '\0';
		add_errno(reading->error, code);
	}
	if (code == EFA_UNRESPONSIVE && !expression_is_in(&earlier_answer, line_around(reading)))
		reading->error->info = efa_status_info(WC_RESP_TIMEOUT);
	return code;
}

static bool is_efa_status(struct reading *reading)
{
	return number_at(reading, SLOT_STATUS) > 0;
}

const struct format mpi_formats[] = {
	{ UCX,
	  "(synd {syndrome:x} vend {vendor:x}",
	  { "hw_synd {a}/{b}", UCX_PORT },
	  .refine = read_ucx_syndromes },
	{ UCX,
	  "QP {qpn:x} wqe[{a}]: {op:w}",
	  { "dgid {peer_gid:w}", "dgid={peer_gid:w}", "rqpn {peer_qpn:x}", "dlid={peer_lid}",
	    "rlid {peer_lid}", "sgix {gid_index}", "sgid_index={gid_index}" },
	  .continues = true },
	{ UCX, "Error CQE{*}QP {qpn:x} {*}synd {syndrome:x}" },
	{ UCX,
	  "Error on QP {qpn:x} wqe[{a}]: {*}(synd {syndrome:x} vend {vendor:x}",
	  { "opcode {op:w}" } },
	{ UCX,
	  "send completion with error: {status:t}{=}qpn {qpn:x}",
	  { "vendor_err {vendor:x}", "wrid {a:x}vendor_err {vendor:x}" } },
	{ UCX, "UCX {*}completion with error: {status:t}" },
	{ UCX, "IB Async event on {dev:w}: {*}QP {qpn:x} was flushed",
	  MEANS(EVENT, EVENT_LAST_WQE) },
	{ UCX,
	  "IB Async event on {dev:w}: {event:t}",
	  { "QP {qpn:x}", "QPN {qpn:x}", "on port {port}" } },
	{ UCX, "Endpoint timeout", OF_UCX, .info = &endpoint_timeout },
	{ UCX, "UD endpoint {*}unhandled timeout error", .info = &endpoint_timeout },
	{ UCX, "Connection reset by remote peer", OF_UCX, .info = &peer_left_info,
	  .caveat = ANY_TRANSPORT },
	{ UCX, "Destination is unreachable", OF_UCX, .info = &no_common_transport,
	  .caveat = ANY_TRANSPORT },
	{ UCX, "no usable transports/devices", .call = CALL_FIND_DEVICE },
	{ UCX, "'{dev:w}' is not available, please use",
	  MARKS("network device '(?!eth|en|bond|ib\\d)|transport '[rud][cd]"),
	  .info = &device_missing_info },

	{ LIBFABRIC_EFA, "efa_rdm_{*}message: {*}({code})", .codes = efa_statuses,
	  .refine = read_efa_code },
	{ LIBFABRIC_EFA, "prov_errno: {*}({code})", MARKS("efa"), .codes = efa_statuses,
	  .refine = read_efa_code },
	/* Old versions print the completion status, with the text of the errno of that number. */
	{ LIBFABRIC_EFA, "rxr_cq_{*}prov_err: {*}({status})", .refine = is_efa_status },
	{ LIBFABRIC, "fi_getinfo(): {*}ret={errno}", .call = CALL_FIND_DEVICE },
	{ LIBFABRIC, "fi_eq_readerr: err: {text:t}({errno})", .call = CALL_CONNECT },
	{ LIBFABRIC, "fi_mr_reg(): {*}ret={errno}", .call = CALL_REG_MR },

	{ LIBFABRIC, "PSM3 can't open nic unit", .call = CALL_OPEN_ENDPOINT, MEANS(ERRNO, 0) },

	{ OPEN_MPI,
	  "error polling {*}status number {status}",
	  { "vendor error {vendor}", "to: {peer:w} error polling", "] from {host:w} to" } },
	{ OPEN_MPI, "InfiniBand retry count between two MPI processes",
	  MEANS(STATUS, WC_RETRY_EXC) },
	{ OPEN_MPI, "error initializing an OpenFabrics device", OPEN_MPI_FIELDS,
	  .info = &openib_unusable },
	{ OPEN_MPI, "No OpenFabrics connection schemes", .info = &openib_unusable },
	{ OPEN_MPI, "least non-excluded one OpenFabrics device found",
	  .info = &port_inactive_info },
	{ OPEN_MPI, "(openib) BTL failed to initialize while trying to", .call = CALL_REG_MR,
	  MEANS(ERRNO, ENOMEM) },
	{ OPEN_MPI, "OpenFabrics subsystem is configured to only", .info = &few_translations },
	{ MVAPICH,
	  "Got completion with error {status}, vendor code={vendor:x}",
	  { "dest rank={peer_rank}" } },
	{ MVAPICH, "Got FATAL event {event}" },
	{ MPICH, "OFI addrinfo() failed", .call = CALL_FIND_DEVICE },
	{ MPICH, "OFI fi_getinfo() failed", .call = CALL_FIND_DEVICE },
	{ MPICH, "OFI endpoint open failed", .call = CALL_OPEN_ENDPOINT, .caveat = ANY_TRANSPORT },
	{ MPICH, "OFI poll failed", MARKS("MPID"), .info = &ofi_failed, .caveat = ANY_TRANSPORT,
	  .refine = read_errno },
	{}
};
