// SPDX-License-Identifier: GPL-2.0
/* The order follows the programs' manuals and what their maintainers say. It is not measured. */
#include "base/memory.h"
#include "decode/advice.h"
#include "decode/programs.h"

#define MAX_ADVISED_CAUSES 6
#define PRINTERS(...) ((const char *const[]){ __VA_ARGS__, NULL })
/* These connect through the connection manager, so their path has worked. */
#define STORAGE                                                                               \
	PRINTERS(NVME, NVME_TARGET, SPDK, NFS, NFS_SERVER, ISER, ISER_TARGET, LUSTRE, BEEGFS, \
		 GPFS, KSMBD, CIFS)

#define IN_KERNEL \
	PRINTERS(NVME, NVME_TARGET, NFS, NFS_SERVER, ISER, ISER_TARGET, LUSTRE, KSMBD, CIFS)

enum link {
	ANY_LINK,
	NOT_INFINIBAND,
	ONLY_INFINIBAND
};

#define RANK_DIED                                                                         \
	{                                                                                 \
		{                                                                         \
			HYP_PEER_PROCESS_DIED,                                            \
				"the peer's process crashed, was killed or exited first", \
				CHECK_PEER_ALIVE                                          \
		}                                                                         \
	}
#define LOSSY_ETHERNET                                                                            \
	{                                                                                         \
		{ HYP_CONGESTION,                                                                 \
		  "packets are lost under load (PFC, ECN or the traffic class), or a link flaps", \
		  "rdma link; " CHECK_COUNTERS },                                                 \
			NOT_INFINIBAND                                                            \
	}
#define BAD_FABRIC_LINK                                                                  \
	{                                                                                \
		{ HYP_BAD_LINK, "a link on the path is down, flaps or corrupts packets", \
		  "ibqueryerrors; iblinkinfo" },                                         \
			ONLY_INFINIBAND                                                  \
	}
#define SMALLER_MTU                                                                             \
	{                                                                                       \
		{ HYP_MTU_BLACK_HOLE,                                                           \
		  "full-size packets are dropped: the MTUs differ along the path", CHECK_MTU }, \
			NOT_INFINIBAND                                                          \
	}
#define NO_ROCE_PATH                                                                          \
	{                                                                                     \
		{ HYP_NEVER_REACHED_PEER,                                                     \
		  "these two adapters cannot reach each other (another rail or subnet, or a " \
		  "wrong GID index), if it failed at the start",                              \
		  CHECK_GIDS },                                                               \
			NOT_INFINIBAND                                                        \
	}
#define NO_FABRIC_PATH                                                                         \
	{                                                                                      \
		{ HYP_NEVER_REACHED_PEER,                                                      \
		  "the two ports are on different fabrics or partitions, if it failed at the " \
		  "start",                                                                     \
		  "ibstat; sminfo" },                                                          \
			ONLY_INFINIBAND                                                        \
	}
#define GPU_DIRECT                                                                                \
	{                                                                                         \
		{                                                                                 \
			HYP_DMA_FAULT,                                                            \
				"PCIe ACS or the IOMMU blocks GPUDirect between the adapter and " \
				"the GPU",                                                        \
				CHECK_ACS                                                         \
		}                                                                                 \
	}
#define PEERS_GPU_DIRECT                                                                      \
	{                                                                                     \
		{                                                                             \
			HYP_DMA_FAULT, "on the peer, PCIe ACS or the IOMMU blocks GPUDirect", \
				"ssh PEER 'lspci -vvv | grep ACSCtl'"                         \
		}                                                                             \
	}
#define PEER_MEMORY                                                                       \
	{                                                                                 \
		{                                                                         \
			HYP_DMA_FAULT,                                                    \
				"the peer-memory module does not match the GPU's or the " \
				"adapter's driver",                                       \
				CHECK_PEER_MEMORY                                         \
		}                                                                         \
	}
#define FREED_BUFFER                                                                            \
	{                                                                                       \
		{                                                                               \
			HYP_BAD_LKEY,                                                           \
				"a buffer was freed or remapped while it was registered or in " \
				"use",                                                          \
				CHECK_MRS                                                       \
		}                                                                               \
	}
#define PEER_FREED                                                                                \
	{                                                                                         \
		{                                                                                 \
			HYP_BAD_RKEY,                                                             \
				"the peer freed or deregistered the buffer, as when it exits or " \
				"restarts, and its key is stale",                                 \
				CHECK_PEER_LOG                                                    \
		}                                                                                 \
	}

#define NCCL_ONE_ADAPTER                                                                    \
	"NCCL_IB_HCA with the same one adapter on every host: if that works, some pair of " \
	"adapters has no path"
#define NCCL_GID                                                                             \
	"unset NCCL_IB_GID_INDEX, or before NCCL 2.21 set it to the RoCE v2 entry with the " \
	"adapter's IP address"
#define NCCL_NO_GDR "NCCL_NET_GDR_LEVEL=0: if that works, the fault is in GPUDirect"
#define UCX_ONE_DEVICE \
	"UCX_NET_DEVICES with the same one port on every host, and on RoCE UCX_IB_GID_INDEX"
#define UCX_NO_GDR "UCX_IB_GPU_DIRECT_RDMA=no: if that works, the fault is in GPUDirect"
#define NVSHMEM_PATH                                                             \
	"NVSHMEM_HCA_LIST with the same one adapter on every host, and on RoCE " \
	"NVSHMEM_IB_GID_INDEX"
#define MOONCAKE_PATH "the same one device on both ends, and MC_GID_INDEX set to its RoCE v2 entry"
#define PERFTEST_GID                                                                              \
	"-x with the index of the RoCE v2 GID that has the adapter's IP address, or -R, on both " \
	"ends"

#define TOPIC(name) (1U << TOPIC_##name)
#define ADDRESSING (TOPIC(NO_NEIGHBOUR) | TOPIC(BAD_GID) | TOPIC(PATH_INVALID))

/*
 * Of the rows that fit, those that need a sign of a fault put their causes first. The next row with
 * causes replaces the error's own, and the first separator replaces its separator.
 */
static const struct advice {
	unsigned int topics;
	const char *const *printers; /* NULL for all */
	unsigned int sign;
	struct advised_cause {
		struct likely_cause likely;
		enum link link;
	} causes[MAX_ADVISED_CAUSES];
	const char *separator;
} advice[] = {
	{ ADDRESSING | TOPIC(SILENCE),
	  NULL,
	  SIGN_EMPTY_GID,
	  { { { HYP_BAD_ADDRESS,
		"a GID is all zeros: no GID index was given, or its entry is empty",
		"ibv_devinfo -v | grep GID" } } } },
	{ ADDRESSING | TOPIC(SILENCE),
	  NULL,
	  SIGN_MIXED_IP_VERSIONS,
	  { { { HYP_BAD_ADDRESS,
		"one GID is IPv4 and the other IPv6: the GID index is wrong on one end",
		"ibv_devinfo -v | grep GID" } } } },
	{ ADDRESSING | TOPIC(SILENCE),
	  NULL,
	  SIGN_LINK_LOCAL_GID,
	  { { { HYP_BAD_ADDRESS, "the GID index picks a link-local GID, which no router forwards",
		"ibv_devinfo -v | grep GID" } } } },
	{ TOPIC(PATH_INVALID) | TOPIC(BAD_GID) | TOPIC(SILENCE),
	  PRINTERS(NCCL),
	  SIGN_MIXED_LINKS,
	  { { { HYP_SETTINGS_MISMATCH,
		"the job mixes InfiniBand and RoCE ports, whose link layers cannot be connected",
		"ibv_devinfo | grep -E 'hca_id|link_layer'" } } },
	  "NCCL_IB_HCA with adapters of one link layer only" },
	{ TOPIC(SILENCE),
	  NULL,
	  SIGN_OTHER_RAIL,
	  { { { HYP_NEVER_REACHED_PEER,
		"the two adapters have different numbers, so they may be on rails or subnets that "
		"cannot reach each other",
		"ib_write_bw -d DEVICE PEER  # between those two" } } } },
	{ TOPIC(SILENCE),
	  NULL,
	  SIGN_NEVER_WORKED,
	  { { { HYP_NEVER_REACHED_PEER,
		"nothing ever completed: a wrong GID index or device, no route, or a firewall",
		CHECK_GIDS },
	      NOT_INFINIBAND },
	    NO_FABRIC_PATH,
	    SMALLER_MTU } },
	{ TOPIC(SILENCE),
	  NULL,
	  SIGN_HAD_WORKED,
	  { LOSSY_ETHERNET, RANK_DIED, BAD_FABRIC_LINK },
	  "the other end's output: if it ended or failed first, this end is its victim" },

	{ TOPIC(LOCAL_PROTECTION),
	  PRINTERS(UCX, NIXL),
	  SIGN_GPU_DIRECT,
	  { GPU_DIRECT },
	  UCX_NO_GDR },
	{ TOPIC(LIMIT), IN_KERNEL,
	  .causes = { { { HYP_RESOURCE_LIMIT, "the queues are too deep or too many for the adapter",
			  "rdma resource show; ibv_devinfo -v | grep max_" } },
		      { { HYP_RESOURCE_LIMIT, "the kernel found no memory for them",
			  "dmesg | grep 'allocation failure'" } } },
	  "fewer or shorter queues" },

	{ TOPIC(SILENCE), PRINTERS(NCCL, GLOO),
	  .causes = { NO_ROCE_PATH,
		      NO_FABRIC_PATH,
		      { { HYP_PEER_PROCESS_DIED,
			  "the peer's rank died, or its port went down, if it had been running",
			  CHECK_PEER_ALIVE } },
		      LOSSY_ETHERNET,
		      BAD_FABRIC_LINK,
		      SMALLER_MTU } },
	{ TOPIC(SILENCE) | ADDRESSING, PRINTERS(NCCL), SIGN_LINK_LOCAL_GID, .separator = NCCL_GID },
	{ TOPIC(SILENCE), PRINTERS(NCCL),
	  .separator = NCCL_ONE_ADAPTER "; for brief losses, raise NCCL_IB_TIMEOUT" },
	{ TOPIC(NO_NEIGHBOUR), PRINTERS(NCCL),
	  .separator = "NCCL_CROSS_NIC=0: if that works, the rails cannot reach each other; if "
		       "not, check NCCL_IB_HCA and NCCL_IB_GID_INDEX" },
	{ ADDRESSING, PRINTERS(NCCL), .separator = NCCL_GID "; then NCCL_IB_HCA with one adapter" },
	{ TOPIC(LOCAL_PROTECTION), PRINTERS(NCCL),
	  .causes = { GPU_DIRECT, PEER_MEMORY, FREED_BUFFER } },
	{ TOPIC(REMOTE_OPERATION), PRINTERS(NCCL, NVSHMEM, MOONCAKE),
	  .causes = { PEERS_GPU_DIRECT,
		      { { HYP_PEER_FAILED_FIRST, "the peer's GPU or process failed first",
			  CHECK_PEER_LOG } } } },
	{ TOPIC(REMOTE_ACCESS), PRINTERS(NCCL), .causes = { PEER_FREED, PEERS_GPU_DIRECT } },
	{ TOPIC(LOCAL_PROTECTION) | TOPIC(REMOTE_OPERATION) | TOPIC(REMOTE_ACCESS) |
		  TOPIC(GPU_MEMORY),
	  PRINTERS(NCCL, NCCL_OFI), .separator = NCCL_NO_GDR },
	{ TOPIC(NO_DEVICE), PRINTERS(NCCL),
	  .separator = "ibv_devinfo inside the job: if it lists an active port, check NCCL_IB_HCA "
		       "and NCCL_IB_DISABLE" },

	{ TOPIC(SILENCE), PRINTERS(UCX, NIXL, OPEN_MPI, MPICH, MVAPICH),
	  .causes = { RANK_DIED, NO_ROCE_PATH, NO_FABRIC_PATH, LOSSY_ETHERNET, BAD_FABRIC_LINK,
		      SMALLER_MTU } },
	{ TOPIC(SILENCE), PRINTERS(UCX, NIXL), SIGN_INFINIBAND,
	  .separator = "UCX_NET_DEVICES with the same one port on every host: if it still fails, "
		       "look for a rank that ended first" },
	{ TOPIC(SILENCE) | ADDRESSING, PRINTERS(UCX, NIXL), .separator = UCX_ONE_DEVICE },
	{ TOPIC(LOCAL_PROTECTION), PRINTERS(UCX, NIXL),
	  .causes = { FREED_BUFFER, GPU_DIRECT, PEER_MEMORY },
	  "UCX_RCACHE_ENABLE=n: if that works, a registration was stale; with GPU memory, try "
	  "UCX_IB_GPU_DIRECT_RDMA=no" },
	{ TOPIC(GPU_MEMORY) | TOPIC(REMOTE_OPERATION), PRINTERS(UCX, NIXL),
	  .separator = UCX_NO_GDR },
	{ TOPIC(NO_DEVICE), PRINTERS(UCX, NIXL),
	  .separator = "ucx_info -d inside the job: UCX_NET_DEVICES and UCX_TLS may name only what "
		       "it lists" },
	{ TOPIC(SILENCE) | ADDRESSING, PRINTERS(OPEN_MPI),
	  .separator = "--mca btl_openib_if_include with the same one port on every host" },
	{ TOPIC(SILENCE) | ADDRESSING, PRINTERS(MVAPICH),
	  .separator = "MV2_IBA_HCA with the same one adapter on every host" },
	{ ADDRESSING, PRINTERS(MPICH, LIBFABRIC, DAOS),
	  .separator =
		  "FI_VERBS_GID_IDX with the index of the GID that has the adapter's IP address" },
	{ TOPIC(SILENCE), PRINTERS(MPICH, LIBFABRIC),
	  .separator = "FI_PROVIDER=tcp: if that fails too, the fault is not in RDMA" },
	{ TOPIC(NO_DEVICE), PRINTERS(MPICH, LIBFABRIC, LIBFABRIC_EFA, NCCL_OFI, DAOS),
	  .separator = "fi_info inside the job: FI_PROVIDER may name only what it lists" },
	{ TOPIC(PATH_INVALID), PRINTERS(LIBFABRIC_EFA),
	  .causes = { { { HYP_NEVER_REACHED_PEER,
			  "the peer is in another availability zone, or its EFA address is not "
			  "valid",
			  "fi_info -p efa" } } },
	  "both instances in one subnet" },

	{ TOPIC(SILENCE), PRINTERS(NVSHMEM, MOONCAKE, THREE_FS),
	  .causes = { NO_ROCE_PATH, NO_FABRIC_PATH, RANK_DIED, LOSSY_ETHERNET, BAD_FABRIC_LINK,
		      SMALLER_MTU } },
	{ TOPIC(SILENCE) | ADDRESSING, PRINTERS(NVSHMEM, DEEP_EP), .separator = NVSHMEM_PATH },
	{ TOPIC(SILENCE) | TOPIC(NO_NEIGHBOUR), PRINTERS(MOONCAKE),
	  .separator = "MC_ENABLE_DEST_DEVICE_AFFINITY=1, or one device on both ends: if that "
		       "works, the rails cannot reach each other" },
	{ ADDRESSING, PRINTERS(MOONCAKE), .separator = MOONCAKE_PATH },
	{ TOPIC(LOCAL_PROTECTION), PRINTERS(NVSHMEM, MOONCAKE),
	  .causes = { GPU_DIRECT, FREED_BUFFER, PEER_MEMORY },
	  "ib_write_bw --use_cuda on the same GPU and adapter: if that fails too, the fault is in "
	  "GPUDirect" },
	{ TOPIC(REMOTE_ACCESS), PRINTERS(UCX, NIXL, MOONCAKE),
	  .causes = { PEER_FREED,
		      { { HYP_BAD_RKEY,
			  "the address or the length is outside what the peer registered",
			  "ssh PEER " CHECK_MRS } } } },

	{ TOPIC(SILENCE), PRINTERS(PERFTEST, QPERF, EXAMPLES),
	  .causes = { NO_ROCE_PATH, NO_FABRIC_PATH, SMALLER_MTU, RANK_DIED, LOSSY_ETHERNET,
		      BAD_FABRIC_LINK } },
	{ TOPIC(SILENCE), PRINTERS(PERFTEST),
	  .separator = "-s 64: if that works, it is the MTU; if not, choose the GID with -x, or "
		       "use -R" },
	{ ADDRESSING, PRINTERS(PERFTEST), .separator = PERFTEST_GID },
	{ ADDRESSING, PRINTERS(EXAMPLES),
	  .separator =
		  "-g with the index of the GID that has the adapter's IP address, on both ends" },
	{ ADDRESSING, PRINTERS(QPERF), .separator = "-cm1, which qperf needs on RoCE and iWARP" },
	{ TOPIC(LOCAL_PROTECTION), PRINTERS(PERFTEST), .causes = { GPU_DIRECT, PEER_MEMORY },
	  "the same test without --use_cuda: if that works, the fault is in GPUDirect" },
	{ TOPIC(GPU_MEMORY), PRINTERS(PERFTEST),
	  .separator = "--use_cuda_dmabuf, which needs NVIDIA's open driver, or without it "
		       "nvidia_peermem" },
	{ TOPIC(REMOTE_OPERATION), PRINTERS(PERFTEST),
	  .causes = { PEERS_GPU_DIRECT,
		      { { HYP_SETTINGS_MISMATCH,
			  "the two ends were given different sizes or options",
			  CHECK_PEER_LOG } } },
	  "the same options on both ends, without --use_cuda" },

	{ TOPIC(REMOTE_OPERATION), PRINTERS(EXAMPLES, QPERF),
	  .causes = { { { HYP_RECEIVE_TOO_SMALL, "the two ends were given different sizes",
			  CHECK_PEER_LOG } } } },

	{ TOPIC(SILENCE), STORAGE,
	  .causes = { { { HYP_PEER_WENT_SILENT,
			  "the peer rebooted, lost its link, or dropped the connection first",
			  CHECK_PEER_LOG } },
		      LOSSY_ETHERNET,
		      BAD_FABRIC_LINK,
		      SMALLER_MTU },
	  "the peer's log at that time: if it has nothing earlier, the path lost the packets" },
	{ TOPIC(SILENCE), NULL, SIGN_INFINIBAND,
	  .causes = { RANK_DIED, NO_FABRIC_PATH, BAD_FABRIC_LINK } },
};

/* An answer, and what it was made from. */
struct advised {
	struct error_info info;
	const struct error_info *base;
	uint64_t rows;
	bool on_infiniband;
	struct advised *next;
};

_Static_assert(ARRAY_SIZE(advice) <= 64, "each row has a bit in struct advised");

static bool fits(const struct advice *row, enum topic topic, const char *printer,
		 unsigned int signs)
{
	const char *const *name = row->printers;

	if (!(row->topics & 1U << topic) || (row->sign & ~signs))
		return false;
	while (name && *name && !equals(*name, printer))
		name++;
	return !name || *name;
}

static size_t cause_count(const struct error_info *info)
{
	size_t count = 0;

	while (count < MAX_LIKELY_CAUSES && info->likely_causes[count].hypothesis)
		count++;
	return count;
}

/* The first @earlier causes are from other rows, and each stands for its whole hypothesis. */
static void add_cause(struct error_info *info, const struct likely_cause *cause, size_t earlier)
{
	size_t count = cause_count(info);

	while (earlier--) {
		if (info->likely_causes[earlier].hypothesis == cause->hypothesis)
			return;
	}
	if (count < MAX_LIKELY_CAUSES)
		info->likely_causes[count] = *cause;
}

static void add_row(struct advised *advised, const struct advice *row)
{
	enum link other = advised->on_infiniband ? NOT_INFINIBAND : ONLY_INFINIBAND;
	size_t i, earlier = cause_count(&advised->info);

	for (i = 0; i < MAX_ADVISED_CAUSES; i++) {
		if (row->causes[i].link != other)
			add_cause(&advised->info, &row->causes[i].likely, earlier);
	}
}

static void compose(struct advised *advised)
{
	const char *separator = NULL;
	bool is_complete = false;
	size_t i, earlier;

	advised->info = *advised->base;
	memset(advised->info.likely_causes, 0, sizeof(advised->info.likely_causes));
	for (i = 0; i < ARRAY_SIZE(advice); i++) {
		if (!(advised->rows >> i & 1))
			continue;
		separator = separator ?: advice[i].separator;
		if (is_complete || !advice[i].causes->likely.hypothesis)
			continue;
		add_row(advised, &advice[i]);
		is_complete = !(advice[i].sign & ~SIGN_INFINIBAND);
	}
	earlier = cause_count(&advised->info);
	for (i = 0; !is_complete && i < MAX_LIKELY_CAUSES; i++)
		add_cause(&advised->info, &advised->base->likely_causes[i], earlier);
	advised->info.separator = separator ?: advised->base->separator;
}

const struct error_info *advise(const struct error_info *info, const char *printer,
				unsigned int signs)
{
	static struct advised *made;
	struct advised *advised;
	bool on_infiniband = signs & SIGN_INFINIBAND;
	uint64_t rows = 0;
	size_t i;

	for (i = 0; info->topic && i < ARRAY_SIZE(advice); i++)
		rows |= (uint64_t)fits(&advice[i], info->topic, printer, signs) << i;
	if (!rows)
		return info;
	for (advised = made; advised; advised = advised->next) {
		if (advised->base == info && advised->rows == rows &&
		    advised->on_infiniband == on_infiniband)
			return &advised->info;
	}
	advised = allocate(1, sizeof(*advised));
	*advised = (struct advised){
		.base = info, .rows = rows, .on_infiniband = on_infiniband, .next = made
	};
	compose(advised);
	made = advised;
	return &advised->info;
}
