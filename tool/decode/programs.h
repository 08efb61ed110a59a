/* SPDX-License-Identifier: GPL-2.0 */
/* The names under which an answer gives the programs that several files refer to. */
#ifndef TOOL_DECODE_PROGRAMS_H
#define TOOL_DECODE_PROGRAMS_H

#define UNKNOWN_PROGRAM "an unknown program"
#define NCCL "NCCL"
#define NCCL_OFI "NCCL's OFI plugin"
#define NVSHMEM "NVSHMEM"
#define DEEP_EP "DeepEP"
#define MOONCAKE "Mooncake"
#define GLOO "Gloo"
#define UCX "UCX"
#define NIXL "NIXL"
#define LIBFABRIC "libfabric"
#define LIBFABRIC_EFA "libfabric EFA"
#define OPEN_MPI "Open MPI"
#define MPICH "MPICH or Intel MPI"
#define MVAPICH "MVAPICH"
#define PERFTEST "perftest"
#define QPERF "qperf"
#define EXAMPLES "rdma-core's examples"
#define SPDK "SPDK"
#define THREE_FS "3FS"
#define DAOS "DAOS"
#define CEPH "Ceph"
#define BEEGFS "BeeGFS"
#define GPFS "GPFS"
#define LUSTRE "Lustre"
#define KSMBD "ksmbd (SMB server)"
#define CIFS "cifs (SMB client)"
#define NFS "rpcrdma (NFS)"
#define NFS_SERVER "svcrdma (NFS server)"
#define NVME "nvme_rdma"
#define NVME_TARGET "nvmet_rdma (NVMe target)"
#define ISER "iser"
#define ISER_TARGET "isert (iSER target)"

#endif
