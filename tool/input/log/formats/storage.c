// SPDX-License-Identifier: GPL-2.0
/* What storage systems print, other than the kernel's own protocols. */
#include "input/log/format.h"
#include "input/log/refused_call.h"

#define GPFS_FIELDS                                                              \
	{                                                                        \
		"to {peer:w} (", "on {dev:w} port {port}", "vendor_err {vendor}" \
	}

static const struct error_info built_without_rdma = {
	NULL,
	"SPDK has no RDMA transport",
	ROLE_CAUSE,
	"The transport is not in this program. No adapter was tried.",
	"nothing",
	{ { HYP_NOT_SUPPORTED,
	    "SPDK was configured without --with-rdma, or the transport was not linked in",
	    "grep CONFIG_RDMA mk/config.mk" } }
};

static const struct error_info first_message_missing = {
	NULL,
	"the peer's first RDMA message never came",
	ROLE_SYMPTOM,
	"The two ends agreed on a connection over TCP, and then nothing arrived over RDMA.",
	"status 12, or a timeout",
	.topic = TOPIC_SILENCE
};

static const struct error_info misleading = {
	NULL, "SPDK aborts its requests", ROLE_CONSEQUENCE,
	"SPDK prints this, with its words about retries, after any error completion. The line "
	"before it has the status."
};

static const struct error_info exchange_failed = {
	NULL,
	"a message to a server failed",
	ROLE_SYMPTOM,
	"The file system could not exchange a message with that node. The line does not say why.",
	"nothing, or it failed earlier",
	{ { HYP_PEER_WENT_SILENT, "the server is down, restarted or overloaded", CHECK_PEER_LOG },
	  { HYP_PACKET_LOSS, "the path drops packets, or the connection had failed",
	    "rdma link; " CHECK_COUNTERS } }
};

static const struct error_info not_connected = {
	NULL,
	"connecting over RDMA failed",
	ROLE_SYMPTOM,
	"BeeGFS tries the node's next interface, and may end up on TCP.",
	NULL,
	{ { HYP_NO_LISTENER, "the service is down, or runs without RDMA",
	    "ssh PEER rdma resource show cm_id" },
	  { HYP_NEVER_REACHED_PEER, "that interface cannot be reached from here",
	    "ip route get PEER; rdma link" } },
	"rping between the two addresses: if it works, the fault is in the service"
};

const struct format storage_formats[] = {
	{ SPDK, "WC error, {*}status: ({status})", { "qp_num {qpn}" }, .needs_context = true },
	{ SPDK, "Error on CQ {*}type {op:w}, {*}status: ({status})" },
	{ SPDK, "CQ error on Queue Pair {*}({status}): {text:w}" },
	{ SPDK, "CQ error on CQ {*}({status}): {text:w}" },
	{ SPDK, "but received {text:w} ({cm}) from CM event channel (status = {reason})" },
	{ SPDK, "CQ error, abort requests after transport retry counter exceeded",
	  .info = &misleading },
	{ SPDK, "NVMe trtype 1 {*}not available", .info = &built_without_rdma },
	{ SPDK, "Transport type 'RDMA' unavailable", .info = &built_without_rdma },
	{ SPDK, "CQ transport error {errno}", .info = &recovery_info, .caveat = ANY_TRANSPORT,
	  .refine = read_errno },
	{ SPDK, "Subsystem '{op:w}' does not allow host", .info = &host_not_allowed_info },
	{ SPDK, "Connect command completed with error: sct 1, sc 132",
	  .info = &host_not_allowed_info },
	{ SPDK, "Connect command completed with error: sct 1, sc 130",
	  .info = &wrong_subsystem_info,
	  .caveat = "The target gives this status for any invalid parameter. The NQN is the usual "
		    "one." },

	{ CEPH,
	  "work request returned error for buffer{*}status({status}",
	  { "WCE QP number {qpn}" } },
	{ CEPH, "WCE status({status})", { "WCE QP number {qpn}" }, .needs_context = true },
	{ CEPH, "handle_async_event{*}evt: {event:t}" },
	{ CEPH, "For RDMA to work properly user memlock", .info = &low_memlock_info },

	/* Its vendor code is decimal. */
	{ GPFS, "VERBS RDMA {*}error IBV_WC_{status:w}", GPFS_FIELDS },
	{ GPFS, "VERBS RDMA closed connection", GPFS_FIELDS, MARKS("^(?!.*IBV_WC_).*error"),
	  .info = &recovery_info },

	{ BEEGFS,
	  "SocketError. ErrCode: {errno}",
	  { "Node: {peer:w}" },
	  .info = &exchange_failed,
	  .caveat = ANY_TRANSPORT,
	  .refine = read_errno },
	{ BEEGFS, "Communication error{*}Node: {peer:w}", MARKS("beegfs|DATA stage"),
	  .info = &exchange_failed, .caveat = ANY_TRANSPORT },
	{ BEEGFS, "Connect failed: {text:w}@{peer:w} (protocol: RDMA)", .info = &not_connected },
	{ DAOS, "DER_HG(-1020)", .info = &exchange_failed, .caveat = ANY_TRANSPORT },
	{ THREE_FS, "IBManager can't find available device", .call = CALL_FIND_DEVICE },
	{ THREE_FS, "IBSocket {*}dev {dev:w}:{port} not active", .info = &port_inactive_info },
	{ THREE_FS, "IBSocket {text:w} accept timeout", .info = &first_message_missing },
	{}
};
