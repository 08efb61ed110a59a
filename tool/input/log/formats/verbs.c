// SPDX-License-Identifier: GPL-2.0
/* What rdma-core's libraries and examples print, and the programs that test a fabric. */
#include "decode/cm.h"
#include "decode/status.h"
#include "input/log/format.h"
#include "input/log/refused_call.h"

#define PERFTEST_COUNTS { "ccnt={b}" }, .refine = read_completion_count

static const struct error_info gpu_buffer = { NULL, "the test uses GPU memory", ROLE_CONTEXT,
					      "This is not an error." };

static const struct error_info no_management_port = {
	NULL,
	"the management port could not be opened",
	ROLE_CAUSE,
	"InfiniBand's diagnostic tools need an active InfiniBand port, and its umad device.",
	NULL,
	{ { HYP_DEVICE_UNUSABLE, "the user is not root, or ib_umad is not loaded",
	    "ls -l /dev/infiniband" },
	  { HYP_NOT_SUPPORTED, "the port is on Ethernet, or is down", "ibstat" } }
};

static const struct error_info wrong_abi = {
	NULL,
	"the provider does not match the kernel's driver",
	ROLE_CAUSE,
	"libibverbs skips the device, so no program sees it.",
	"nothing",
	{ { HYP_DEVICE_UNUSABLE,
	    "the user-space library is of another version than the driver, as with a container's "
	    "rdma-core on a vendor's driver",
	    "ibv_devices; modinfo -n DRIVER" } },
	"ibv_devices on the host: if it lists the device, give the container the host's provider "
	"library"
};

static const struct error_info no_provider = {
	NULL,
	"a provider library is missing",
	ROLE_SYMPTOM,
	"libibverbs has no library for one kind of adapter. That matters only if it is the kind in "
	"use.",
	NULL,
	{ { HYP_DEVICE_UNUSABLE,
	    "the providers are not installed, or are from another version of rdma-core or OFED",
	    "ibv_devices; ls /etc/libibverbs.d" } }
};

static const struct error_info gid_types_differ = {
	NULL,
	"the two ends' GIDs are of different kinds",
	ROLE_CAUSE,
	"One GID is an IPv4 address, and the other is IPv6, link-local or empty.",
	"the same line",
	{ { HYP_BAD_ADDRESS, "the GID index is wrong on one end: indexes differ between hosts",
	    "ibv_devinfo -v | grep GID" } },
	.topic = TOPIC_BAD_GID
};

static const struct error_info no_control_connection = {
	NULL,
	"the test's TCP connection failed",
	ROLE_CAUSE,
	"perftest first meets its server over TCP. RDMA was not tried.",
	"nothing",
	{ { HYP_NO_LISTENER, "the server is not started, or has ended", "ssh PEER ss -ltn" },
	  { HYP_NEVER_REACHED_PEER, "the address is wrong, or a firewall blocks the port",
	    "ping PEER" } }
};

static const struct error_info nothing_received = {
	NULL,
	"no message arrived",
	ROLE_SYMPTOM,
	"The server waited for the client's messages, and gave up.",
	"status 12, or nothing on UD and UC",
	.topic = TOPIC_SILENCE
};

static bool read_completion_count(struct reading *reading)
{
	if (has_capture(reading, SLOT_B) && number_at(reading, SLOT_STATUS) == WC_RETRY_EXC)
		add_evidence(&reading->error->evidence,
			     number_at(reading, SLOT_B) ? REACHED_PEER : NEVER_ACKNOWLEDGED);
	return true;
}

static bool read_gpu_buffer(struct reading *reading)
{
	add_detail(reading->error, "its buffer is in GPU memory");
	return true;
}

/* That line is perftest's only evidence. */
static bool read_registration(struct reading *reading)
{
	set_refused_call(reading->error,
			 *reading->error->background ? CALL_REG_GPU_MR : CALL_REG_MR,
			 errno_of(reading));
	return true;
}

const struct format verbs_formats[] = {
	{ "libmlx5", "mlx5: {host:w}: got completion with error:", .info = &cut_dump_info },
	{ "libibverbs",
	  "Driver {text:w} does not support the kernel ABI of {a}",
	  { "/infiniband/{dev:w}" },
	  .info = &wrong_abi },
	{ "libibverbs", "Warning: couldn't load driver '{op:w}'", .info = &no_provider },
	{ "libibverbs", "no userspace device-specific driver found", .info = &no_provider },
	{ "libibverbs", "RLIMIT_MEMLOCK is {op:t}.", .info = &low_memlock_info },

	{ PERFTEST,
	  "local address: LID {lid:x} QPN {qpn:x} PSN",
	  { "GID: {gid:w}" },
	  .precedes = true },
	{ PERFTEST,
	  "remote address: LID {peer_lid:x} QPN {peer_qpn:x} PSN",
	  { "GID: {peer_gid:w}" },
	  .precedes = true },
	{ PERFTEST, "Failed status {status}: wr_id {a} syndrom {vendor:x}", PERFTEST_COUNTS },
	{ PERFTEST, "Failed status-{text:t} ({status}): wr_id {a} syndrom {vendor:x}",
	  PERFTEST_COUNTS },
	{ PERFTEST, "Failed to modify QP {qpn} to RTR", .call = CALL_TO_RTR },
	{ PERFTEST, "allocated {*}GPU buffer address at", .info = &gpu_buffer,
	  .refine = read_gpu_buffer, .is_evidence = true },
	{ PERFTEST, "Couldn't allocate MR", MARKS("^(?!.*IBV)"), .refine = read_registration },
	{ PERFTEST, "Incompatibility issue with GID types", .info = &gid_types_differ },
	{ PERFTEST, "Unexpected CM event bl blka {cm}" },
	{ PERFTEST, "Port number {port} state is {op:w}", MARKS("state is (?!Active)"),
	  .info = &port_inactive_info },
	{ PERFTEST, "Did not detect devices", .call = CALL_FIND_DEVICE },
	{ PERFTEST, "Did not get Message for {a} Seconds", .info = &nothing_received },
	{ PERFTEST, "Couldn't connect to {peer:w}:{a} Unable to open file descriptor",
	  .info = &no_control_connection },
	{ PERFTEST, "Unable to open file descriptor for socket connection",
	  .info = &no_control_connection },
	{ PERFTEST, "Failed to exchange data between server and clients", .info = &peer_left_info },
	{ PERFTEST, "Unable to read {op:w} socket/rdma_cm", .continues = true },
	{ PERFTEST, "Unable to perform rdma_{op:w} function", .continues = true },
	{ PERFTEST, "Couldn't create IB resources", .continues = true },

	{ EXAMPLES,
	  "local address: LID {lid:x}, QPN {qpn:x},",
	  { ", GID {gid:w}" },
	  .precedes = true },
	{ EXAMPLES,
	  "remote address: LID {peer_lid:x}, QPN {peer_qpn:x},",
	  { ", GID {peer_gid:w}" },
	  .precedes = true },
	{ EXAMPLES, "Failed status {text:t} ({status}) for wr_id" },
	{ EXAMPLES, "Failed to modify QP to RTR", MARKS("(?-i:Failed) to modify QP to RTR$"),
	  .call = CALL_TO_RTR },
	{ EXAMPLES, "can't read sgid of index {gid_index}", .call = CALL_QUERY_GID },
	{ EXAMPLES, "Couldn't read/write remote address", .info = &peer_left_info },
	{ EXAMPLES, "Failed to open device", MARKS("^Failed to open device$"),
	  .call = CALL_OPEN_DEVICE },
	{ UNKNOWN_PROGRAM, "IB device {dev:w} not found", .call = CALL_FIND_DEVICE },
	{ UNKNOWN_PROGRAM, "No IB devices found", .call = CALL_FIND_DEVICE },
	{ UNKNOWN_PROGRAM, "Couldn't get context for {text:w}", .call = CALL_OPEN_DEVICE },
	{ "infiniband-diags", "can't open UMAD port", .info = &no_management_port },
	{}
};
