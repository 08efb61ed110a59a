// SPDX-License-Identifier: GPL-2.0
/* What the libraries of GPU jobs print. RCCL and NCCL's IB plugins print what NCCL does. */
#include <errno.h>
#include <stdio.h>

#include "decode/event.h"
#include "decode/status.h"
#include "input/log/format.h"
#include "input/log/refused_call.h"

/* The peer is a TCP socket's address. The path that failed runs between the GIDs. */
#define NCCL_FIELDS                                                                  \
	{                                                                            \
		"vendor err {vendor}", "vendor_err={vendor}", "from peer {peer:w}<", \
			"hca {dev:w}", "localGid {gid:w}", "remoteGid {peer_gid:w}", \
			"remoteGids{peer_gid:w}"                                     \
	}
#define NCCL_PORT "NET/IB : {dev:w}:{port} "

static const struct error_info not_mlx5 = {
	NULL,
	"NVSHMEM skips an adapter that is not mlx5",
	ROLE_SYMPTOM,
	"IBGDA and DEVX work only on adapters whose names start with mlx5. That matters if the job "
	"has no other.",
	NULL,
	{ { HYP_NOT_SUPPORTED, "the adapter is another vendor's, or udev has renamed it",
	    "ibv_devices; readlink /sys/class/infiniband/*/device/driver" } }
};

static const struct error_info no_address_handle = {
	NULL,
	"an address handle could not be created",
	ROLE_CAUSE,
	"NVSHMEM's address for a port was refused on this host. No packet was sent.",
	NULL,
	{ { HYP_BAD_WORK_REQUEST, "IBGDA in NVSHMEM 3.4 leaves part of the address uninitialised",
	    "nvshmem-info -n" },
	  { HYP_BAD_ADDRESS,
	    "on RoCE, the GID index is wrong, or the peer has no route from that adapter",
	    CHECK_GIDS } },
	"NVSHMEM_HCA_LIST with one adapter, and NVSHMEM_IB_GID_INDEX: if it still fails, try a "
	"newer NVSHMEM"
};

static const struct error_info gid_without_interface = {
	NULL,
	"the chosen GID has no network interface",
	ROLE_SYMPTOM,
	"On RoCE such a GID cannot work. On InfiniBand every GID is like that, and only some "
	"versions refuse it.",
	NULL,
	{ { HYP_BAD_ADDRESS,
	    "the GID index is wrong, or its interface is in another network namespace",
	    "grep -r . /sys/class/infiniband/*/ports/*/gid_attrs/ndevs" } },
	.topic = TOPIC_BAD_GID
};

static const struct error_info device_skipped = {
	NULL,
	"Mooncake cannot use the device",
	ROLE_SYMPTOM,
	"It opens the device, checks its port and chooses a GID in one step. The line before says "
	"which failed.",
	NULL,
	{ { HYP_BAD_ADDRESS, "no GID suits it, or MC_GID_INDEX is wrong",
	    "ibv_devinfo -v | grep GID" },
	  { HYP_LINK_DOWN, "the port is not active", "rdma link" },
	  { HYP_DEVICE_UNUSABLE, "the name is wrong, or a container lacks /dev/infiniband",
	    CHECK_DEVICES } }
};

static const struct error_info peer_memory_refused = {
	NULL,
	"the peer-memory module does not load",
	ROLE_CAUSE,
	"nvidia_peermem needs an interface that only the vendor's RDMA stack has. Without it, GPU "
	"memory is registered only by DMA-BUF.",
	NULL,
	{ { HYP_NOT_SUPPORTED,
	    "the GPU driver was built before that stack was installed, or the kernel's own stack "
	    "is in use",
	    "modinfo -n ib_core nvidia_peermem" } }
};

static const struct error_info adapters_in_use = { NULL, "the adapters in use", ROLE_CONTEXT,
						   "This is not an error." };

static const struct error_info no_nccl_device = {
	NULL,
	"NCCL found no RDMA device",
	ROLE_SYMPTOM,
	"NCCL goes on with another network, usually TCP, which is slower. On a host with no "
	"adapter that is no fault.",
	NULL,
	{ { HYP_DEVICE_UNUSABLE,
	    "a container lacks /dev/infiniband, or rdma-core and its provider for this adapter",
	    CHECK_DEVICES },
	  { HYP_LINK_DOWN, "no port is active, or NCCL_IB_HCA names none that is", "rdma link" } },
	.topic = TOPIC_NO_DEVICE
};

static const struct error_info mixed_links = {
	NULL,
	"the two adapters have different link layers",
	ROLE_CAUSE,
	"An InfiniBand port cannot be connected to a RoCE port.",
	"the same line",
	{ { HYP_SETTINGS_MISMATCH,
	    "the job uses every adapter, and some are on InfiniBand and some on RoCE",
	    "ibv_devinfo | grep -E 'hca_id|link_layer'" } },
	"NCCL_IB_HCA with adapters of one link layer only"
};

static const struct error_info request_failed = {
	NULL,
	"a libfabric request failed",
	ROLE_SYMPTOM,
	"The number is libfabric's errno, and no completion status. The provider's own line has "
	"the reason.",
	NULL,
	{ { HYP_PEER_PROCESS_DIED, "the peer's process died or failed first", CHECK_PEER_ALIVE },
	  { HYP_RDMA_BLOCKED,
	    "if it fails at the start, the peer cannot be reached; on EFA, check the security "
	    "group",
	    "fi_pingpong PEER" } },
	"FI_LOG_LEVEL=warn, which prints the provider's code"
};

static const struct error_info no_ofi_provider = {
	NULL,
	"the OFI plugin found no provider",
	ROLE_SYMPTOM,
	"The plugin could not start, and NCCL goes on with another network if it has one. On a "
	"host with no EFA that is no fault.",
	NULL,
	{ { HYP_DEVICE_UNUSABLE,
	    "the instance has no EFA interface, or a container lacks /dev/infiniband",
	    "fi_info -p efa; ls -l /dev/infiniband" },
	  { HYP_DEVICE_UNUSABLE,
	    "libfabric or rdma-core is not the one that the plugin was built with",
	    "fi_info --version; ibv_devices" } },
	.topic = TOPIC_NO_DEVICE
};

static const struct error_info no_peer_memory = {
	NULL,
	"GPUDirect RDMA is not available",
	ROLE_CAUSE,
	"The program found no way to register GPU memory, so it does not use the adapter.",
	"nothing",
	{ { HYP_DMA_FAULT,
	    "nvidia_peermem is not loaded, and DMA-BUF is not supported or not enabled",
	    CHECK_PEER_MEMORY } }
};

static const struct error_info no_doorbell = {
	NULL,
	"the GPU cannot ring the adapter's doorbell",
	ROLE_CAUSE,
	"IBGDA maps the adapter's doorbell page into the GPU, and that was refused.",
	"nothing",
	{ { HYP_NOT_SUPPORTED, "the NVIDIA driver was loaded without PeerMappingOverride=1",
	    "grep RegistryDwords /proc/driver/nvidia/params" } },
	"NVSHMEM_IBGDA_NIC_HANDLER=cpu, with GDRCopy, which needs no such mapping"
};

static const struct error_info no_nvshmem_transport = {
	NULL,
	"NVSHMEM could not start its RDMA transport",
	ROLE_SYMPTOM,
	"The transport found no adapter that it can use with this GPU, so other hosts cannot be "
	"reached.",
	NULL,
	{ { HYP_DMA_FAULT,
	    "no peer-memory module or DMA-BUF, or for IBGDA no PeerMappingOverride=1",
	    CHECK_PEER_MEMORY },
	  { HYP_DEVICE_UNUSABLE, "no active mlx5 port is visible, or NVSHMEM_HCA_LIST names none",
	    CHECK_DEVICES } },
	"NVSHMEM_DEBUG=INFO, which says why each adapter was skipped"
};

static const struct error_info kernel_timed_out = {
	NULL,
	"DeepEP timed out waiting for another rank",
	ROLE_SYMPTOM,
	"A GPU kernel waited for data that never came. It sees no RDMA error, and the wait may "
	"have been on NVLink.",
	"it failed, lags, or waits too",
	{ { HYP_NEVER_REACHED_PEER,
	    "the ranks' adapters cannot reach each other (another rail, or a wrong GID index), if "
	    "it failed at the start",
	    CHECK_GIDS },
	  { HYP_PEER_PROCESS_DIED, "a rank died, is stuck, or did not make the same call",
	    CHECK_PEER_ALIVE },
	  { HYP_CONGESTION, "packets are lost under load", CHECK_COUNTERS } },
	"NVSHMEM_HCA_LIST with the same one adapter on every host, and on RoCE NVSHMEM_IB_GID_INDEX"
};

static bool read_adapter_list(struct reading *reading)
{
	static struct expression list = { "\\[0\\].*?(?= ?(?:\\[RO\\])? ?;|$)" },
				 infiniband = { "/IB\\b" }, roce = { "/RoCE\\b" };
	struct span adapters = expression_find(&list, (struct span){ reading->match.start,
								     line_around(reading).end });
	struct log_error *error = reading->error;
	bool has_infiniband, has_roce;

	if (!adapters.start)
		return false;
	has_infiniband = expression_is_in(&infiniband, adapters);
	has_roce = expression_is_in(&roce, adapters);
	add_detail(error, "it uses %.*s", (int)(adapters.end - adapters.start), adapters.start);
	error->evidence = (struct evidence_set){};
	error->facts.link_layer = LINK_LAYER_UNKNOWN;
	if (has_infiniband && has_roce)
		add_evidence(&error->evidence, MIXED_LINK_LAYERS);
	else if (has_infiniband || has_roce)
		error->facts.link_layer = has_roce ? LINK_LAYER_ETHERNET : LINK_LAYER_INFINIBAND;
	return true;
}

/* At the level INFO it is a probe for a feature, or an attempt that will be repeated. */
static bool read_nccl_call(struct reading *reading)
{
	static struct expression info = { "CCL INFO" }, retrying = { "retrying" };
	struct span line = line_around(reading);
	enum call call = call_in((struct span){ reading->match.start, line.end }, NULL);
	char verb[LOG_NAME_SIZE];

	if (expression_is_in(&retrying, line))
		reading->error->caveat = "NCCL tries again after a line that says 'retrying'. The "
					 "job failed only if the last attempt did.";
	else if (expression_is_in(&info, line))
		return false;
	if (!call)
		return false;
	add_detail(reading->error, "ibv_%s",
		   capture_text(&reading->match, SLOT_TEXT, verb, sizeof(verb)));
	set_refused_call(reading->error, call, errno_of(reading));
	return true;
}

/* Old versions print EFA's completion status where libfabric's errno belongs. */
static bool read_ofi_request(struct reading *reading)
{
	static struct expression old = { "Error: unknown error" };
	int64_t code = number_at(reading, SLOT_A);

	if (read_efa_words(reading))
		return true;
	if (expression_is_in(&old, line_around(reading)) && code != WC_RETRY_EXC &&
	    efa_status_info(code)) {
		set_status(reading->error, code);
		reading->error->info = efa_status_info(code);
	} else {
		add_errno(reading->error, code);
	}
	return true;
}

static bool read_devx_move(struct reading *reading)
{
	struct span line = line_around(reading);

	/* Its result comes in a prefix, which another rank's line may have parted from it. */
	set_refused_call(reading->error, call_in(line, NULL) ?: CALL_TO_RTR, EREMOTEIO);
	*reading->error->detail = '\0';
	add_detail(reading->error, "%.*s, firmware syndrome 0x%jx",
		   (int)reading->match.slots[SLOT_TEXT].length,
		   reading->match.slots[SLOT_TEXT].start, number_at(reading, SLOT_A));
	add_errno(reading->error,
		  has_capture(reading, SLOT_ERRNO) ? number_at(reading, SLOT_ERRNO) : 0);
	return true;
}

static bool read_no_device_left(struct reading *reading)
{
	if (reading->previous && equals(reading->previous->printer, MOONCAKE))
		reading->error->info = &setup_failed_info;
	return true;
}

/* "HOST:PORT@DEVICE" */
static bool read_mooncake_peer(struct reading *reading)
{
	struct log_error *error = reading->error;
	char *at = strchr(error->peer, '@'), *port;

	if (!at)
		return true;
	snprintf(error->facts.peer_device, LOG_NAME_SIZE, "%s", at + 1);
	*at = '\0';
	port = strchr(error->peer, ':');
	if (port && port == strrchr(error->peer, ':'))
		*port = '\0';
	return true;
}

const struct format gpu_formats[] = {
	/* NCCL's vendor code is decimal in every version. */
	{ NCCL, "Got completion {*}with error {status}, opcode", NCCL_FIELDS },
	{ NCCL, "Got completion from peer {*}with status={status}", NCCL_FIELDS },
	{ NCCL, "Got completion from peer {*}with status={text:w}({status})", NCCL_FIELDS },
	{ NCCL, "Got CQE with error (devIndex={*}qp_num={qpn}", .precedes = true },
	{ NCCL, "Got async event : {event:t}", { NCCL_PORT }, MARKS("NET/IB") },
	{ NCCL, "Got async error event: {event:t}", { NCCL_PORT } },
	{ NCCL, "Got non-fatal async event: {event:t}", { NCCL_PORT } },
	{ NCCL, "async fatal event{*}: {event:t}", { NCCL_PORT, "qpn={qpn}" } },
	{ NCCL,
	  "Call to ibv_{text:w} failed",
	  { "on dev {dev:w}:{port},", "local GID index {gid_index}", "index {a}, local GID {gid:w}",
	    "remote GID {peer_gid:w}" },
	  .refine = read_nccl_call },
	{ NCCL, "NET/IB : Using [0]{*}OOB {text:w}:{address:w}<", .info = &adapters_in_use,
	  .refine = read_adapter_list, .is_evidence = true },
	{ NCCL, "NCCL INFO Bootstrap{*}Using {text:w}:{address:w}<", .info = &adapters_in_use,
	  .is_evidence = true },
	{ NCCL, "No device found", MARKS("NET/IB"), .info = &no_nccl_device },
	{ NCCL, "Error: network IB not found", .call = CALL_FIND_DEVICE },
	{ NCCL, "GID table changed", { NCCL_PORT }, MEANS(EVENT, EVENT_GID_CHANGE) },
	{ NCCL, "Failed to open libibverbs.so", .info = &no_nccl_device },
	{ NCCL, "incompatible {*}Try selecting NICs", .info = &mixed_links },
	{ NCCL, "communicator encountered a fatal error", .info = &recovery_info },
	{ NCCL_OFI, "NET/OFI {*}completed with error. RC: {a}", .info = &request_failed,
	  .refine = read_ofi_request },
	{ NCCL_OFI, "NET/OFI {*}initialization failed", .info = &no_ofi_provider },
	{ NCCL_OFI, "NET/OFI No eligible providers", .info = &no_ofi_provider },

	{ NVSHMEM,
	  "mlx5dv_devx_obj_modify for {text:w} with syndrome {a:x}",
	  { "non-zero status: {errno} Error in" },
	  .refine = read_devx_move },
	{ NVSHMEM, "ibv_poll_cq failed, status: {status}" },
	{ NVSHMEM, "ibdevx completion with error. hws: {a:x} ves: {vendor:x}, syn: {syndrome:x}" },
	{ NVSHMEM, "device {dev:w} is not enumerated as an mlx5 device", .info = &not_mlx5 },
	{ NVSHMEM, "NULL value Unable to create ah", MARKS("ibgda"), .info = &no_address_handle },
	{ NVSHMEM, "neither nv_peer_mem", .info = &no_peer_memory },
	{ NVSHMEM, "cudaHostRegister with IoMemory failed", .info = &no_doorbell },
	{ NVSHMEM, "init failed for transport: IBGDA", .info = &no_nvshmem_transport },
	{ NVSHMEM, "init failed for remote transport", .info = &no_nvshmem_transport },
	{ NVSHMEM, "building transport map failed", .info = &no_nvshmem_transport },
	{ NVSHMEM, "connect EPS failed", .info = &setup_failed_info },
	{ DEEP_EP, "DeepEP {*}timeout",
	  MARKS("DeepEP (?:error: |[-\\w ()]{0,50})(?:\\w+ ){0,2}timeout"),
	  .info = &kernel_timed_out },

	{ MOONCAKE,
	  "Process failed for slice {*}): {status:t}",
	  { "local_nic: {dev:w}", "peer_nic: {peer:w}" },
	  .refine = read_mooncake_peer },
	{ MOONCAKE, "Received context async event {event:t} for context {dev:w}" },
	{ MOONCAKE, "No available RNIC", .call = CALL_FIND_DEVICE, .refine = read_no_device_left },
	{ MOONCAKE, "No RDMA devices found", .call = CALL_FIND_DEVICE },
	{ MOONCAKE, "No matched device found: {dev:w}", .call = CALL_FIND_DEVICE },
	{ MOONCAKE, "Found 0 HCAs", .info = &device_missing_info },
	{ MOONCAKE, "GID index {gid_index} on {*}has no associated network device",
	  .info = &gid_without_interface },
	{ MOONCAKE, "Failed to open device {dev:w} on port {*}with GID", .info = &device_skipped },
	{ MOONCAKE, "cannot initialize RDMA resources", .info = &setup_failed_info },
	{ MOONCAKE, "Failed to install RDMA transport", .info = &setup_failed_info },
	{ MOONCAKE, "No suitable GID found", .call = CALL_QUERY_GID },
	{ MOONCAKE, "GID is NULL, please check", .call = CALL_QUERY_GID },
	{ MOONCAKE, "Device {dev:w} port not active", .info = &port_inactive_info },
	{ MOONCAKE, "Cannot make connection for endpoint", .info = &setup_failed_info },

	{ GLOO, "status == IBV_WC_SUCCESS. {status} vs 0" },
	{ "modprobe", "could not insert 'nvidia_peermem'", .info = &peer_memory_refused },
	{}
};
