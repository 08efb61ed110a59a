# SPDX-License-Identifier: GPL-2.0
"""Made-up logs of each program, and what their explanations say. After "!" is what they must not.

The expressions are matched with white space collapsed. Each row of the formats needs a log.
"""
from log_lines import LNET, NCCL, OWN, SPDK, UCX

WARN = "gpu7:4100:4188 [3] misc/ibvwrap.cc:90 NCCL WARN "
INFO = "gpu7:4100:4100 [3] NCCL INFO "
OFI = WARN + "NET/OFI "
UCX_ERROR = "[1790000000.100000] [cn1:77 :0] ib_iface.c:700 UCX  ERROR "
IBGDA = "src/modules/transport/ibgda/ibgda.cpp:900: "
GLOG = "E0102 03:04:05.060708  2211 "
EFA = "libfabric:41:1790000000::efa:"
MLX5 = "mlx5_core 0000:31:00.0: "
COMMAND = MLX5 + "mlx5_cmd_out_err:808:(pid 71): {} op_mod(0x0) failed, status {}, syndrome (0x1)"
RETRY = (NCCL + ": Got completion from peer 192.0.2.9<4000> with status=12 opcode=0 len=0 "
         "vendor err 129 (Recv)")
PERFTEST = " Failed status 12: wr_id 0 syndrom 0x81\nscnt=128, ccnt="
ADDRESSES = (" local address: LID 0000 QPN 0x0107 PSN 0x1 RKey 0x1\n GID: {}\n"
             " remote address: LID 0000 QPN 0x0108 PSN 0x2 RKey 0x2\n GID: {}\n")
IPV4_GID = "00:00:00:00:00:00:00:00:00:00:255:255:192:00:02:0"
LINK_LOCAL_GID = "254:128:00:00:00:00:00:00:02:00:94:255:254:00:83:01"
CXGB4 = "cxgb4 0000:02:00.4: AE qpid 2050 opcode {} status {} type {} len 0x0"
MEMLOCK = "Likely:? the limit on locked memory"
NOT_UNDERSTOOD = "not understood"

REFUSED_CALLS = [
    # One errno, written in each way.
    *((f"app: ibv_modify_qp to RTR failed{errno}", ["ETIMEDOUT", "ARP", "!status"])
      for errno in (": Connection timed out", ", errno 110", " (-110)", ": ETIMEDOUT", ", ret=110",
                    " with status 110", ": [Errno 110]")),
    # One call, with each errno.
    *((f"app: failed to modify QP to RTR: {errno}", ["could not be connected", *facts])
      for errno, facts in (("Invalid argument", ["before any packet", "!ARP"]),
                           ("No such device", ["namespace", "!ARP"]),
                           ("No such device or address", ["ENXIO"]),
                           ("No data available", ["index is empty"]),
                           ("Network is unreachable", ["no route"]),
                           ("Remote I/O error", ["firmware refused"]))),
    *((f"app: ibv_reg_mr: {errno}", ["registration failed", *facts])
      for errno, facts in (("Cannot allocate memory", [MEMLOCK]),
                           ("Operation not permitted", [MEMLOCK]),
                           ("Bad address", ["expandable_segments", "!" + MEMLOCK]),
                           ("Operation not supported", ["DMA-BUF", "!" + MEMLOCK]))),
    ("ibv_create_qp failed with status 12", ["QP could not be created", "ENOMEM", "!retry"]),
    ("ibv_create_cq() returned error 22", ["CQ could not be created", "max_.qp_wr"]),
    ("ibv_create_qp failed, ret -1", ["QP could not be created", "!errno"]),
    ("rdma: unable to create shared receive queue, errno 95", ["SRQ could", "lacks this type"]),
    ("cannot allocate protection domain: Input/output error", ["protection domain", "has failed"]),
    ("Could not create AH: ENOMEM", ["address handle", "max_ah"]),
    ("Failed to modify QP to INIT, ret=22", ["moved to INIT", "P_Key"]),
    ("error modifying QP to RTS: Invalid argument", ["moved to RTS", "rd_atom"]),
    ("ibv_post_send failed: 12", ["could not be posted", "queue was full", "!retry"]),
    ("Couldn't register MR", ["rdma-core's examples", MEMLOCK]),
    ("rdma_bind_addr: Address already in use", ["port is taken"]),
    ("rdma_bind_addr: No such device", ["No RDMA device has that address"]),
    ("rdma_resolve_addr: Network is unreachable", ["No RDMA device leads"]),
    ("rdma_resolve_route: Connection timed out", ["route resolution", "subnet manager"]),
    ("rdma_connect: Connection refused", ["nobody is listening"]),
    ("rdma_accept: Invalid argument", ["could not be accepted"]),
    ("rdma_create_event_channel: No such device", ["rdma_ucm"]),
    ("ibv_open_device failed: Permission denied", ["could not be opened", "EACCES"]),
    ("ibv_query_gid failed", ["no usable GID"]),
    ("ibv_get_device_list: Function not implemented", ["no usable RDMA device", "ib_uverbs"]),
    ("pyverbs.pyverbs_error.PyverbsRDMAError: Failed to create QP. Errno: 22, Invalid argument",
     ["pyverbs", "EINVAL"]),
    ("Mar  1 04:05:06 a1 store[7]: the RDMA handshake with b2 timed out",
     [NOT_UNDERSTOOD, 'the RDMA handshake with b2 timed out"']),
    ("FATAL verbs transport is wedged", [NOT_UNDERSTOOD, "is wedged"]),
    ("Error 110 on rdma_accept", ["could not be accepted", "ETIMEDOUT", "ARP"]),
    ("Error 7 listening on the 'rdma' transport", ["could not be bound", "!errno 7"]),
    ("Failed to post a recv for the qpair 0x1 with errno -22", ["could not be posted", "segments"]),
    ("infiniband efa_0: Failed to allocate pd[-12]", ["no more of them", "!locked memory"]),
    ("the RDMA peer is silent: timeout", [NOT_UNDERSTOOD]),
    ("the RDMA session was rejected", [NOT_UNDERSTOOD]),
    ("the RDMA session was refused", [NOT_UNDERSTOOD]),
    ("store: the worker that serves the second rail says: ibv_reg_mr failed:\nBad address",
     ["EFAULT"]),
    ("store: ibv_reg_mr failed\nopen: No such file or directory", ["registration", "!ENOENT"]),
]

GPU_JOBS = [
    (RETRY, ["Likely:? these two adapters cannot", "NCCL_IB_HCA"]),
    (RETRY + " localGid fe80::200:5eff:fe00:5301 remoteGidsfe80::200:5eff:fe00:5302",
     ["Likely:? the GID index picks a link-local", "NCCL_IB_GID_INDEX"]),
    (INFO + "Bootstrap : Using eno1:192.0.2.3<0>\n" +
     INFO + "NET/IB : Using [0]mlx5_0:1/IB [1]mlx5_1:1/IB [RO]; OOB eno1:192.0.2.3<0>\n" + RETRY,
     ["partitions", "!PFC|GID index"]),
    (RETRY.replace("=12", "=4"), ["Likely:? PCIe ACS", "NCCL_NET_GDR_LEVEL=0"]),
    (NCCL + ": Got CQE with error (devIndex=0, wr_id=0, qp_num=77)\n" + RETRY, ["QP 77 "]),
    (NCCL + " : mlx5_4:1 Got async error event: port error", ["event 10", "mlx5_4"]),
    (NCCL + " : mlx5_4:1 Got non-fatal async event: port error(10)", ["event 10"]),
    (WARN + "Call to ibv_create_cq failed with error Cannot allocate memory", ["NCCL", MEMLOCK]),
    (WARN + "Call to ibv_modify_qp failed with error No data\navailable",
     ["ENODATA", "NCCL_IB_GID"]),
    (WARN + "Call to ibv_modify_qp failed with 22 Invalid argument, on dev mlx5_1:1, curr state "
     "RTR, "
     "next state RTS, local GID index 0, local GID N/A, remote GID N/A", ["moved to RTS"]),
    (INFO + "Call to ibv_modify_qp failed with 110 Connection timed out, curr state INIT, next "
     "state "
     "RTR, retrying 1/35 after 100 msec of sleep", ["NCCL_CROSS_NIC=0", "tries again"]),
    (INFO + "NET/IB : No device found.", ["Symptom", "usually TCP", "NCCL_IB_HCA"]),
    (INFO + "Failed to open libibverbs.so[.1]", ["rdma-core"]),
    (NCCL + " : Remote IB device is incompatible with the local [0]mlx5_0:1/RoCE. Try selecting "
     "NICs "
     "of only one link type using NCCL_IB_HCA", ["different link layers"]),
    (WARN + "communicator encountered a fatal error (detected in ncclIbTest)", ["Consequence"]),
    (OFI + "Request 0x7a completed with error. RC: 113. Error: 15 (Unreachable remote - never "
     "received "
     "a response). Completed length: 0", ["Likely:? the security group", "!status 15"]),
    (OFI + "Request 0x7a completed with error. RC: 5. Error: 12 (CANCELED). Completed length: 0",
     ["errno 5 ", "!flush|retry"]),
    (OFI + "Unable to register memory (type = 2) for device 0. RC: -14, Error: Bad address",
     ["OFI plugin", "EFAULT"]),
    (OFI + "aws-ofi-nccl initialization failed", ["found no provider", "fi_info"]),
    (OFI + "No eligible providers were found", ["found no provider"]),
    (IBGDA + "non-zero status: 110 ibv_modify_qp failed", ["NVSHMEM_HCA_LIST", "ETIMEDOUT"]),
    (IBGDA + "NULL value Unable to create ah.", ["address handle", "uninitialised"]),
    (IBGDA + "non-zero status: 7 ibgda_setup_gpu_state failed.", [NOT_UNDERSTOOD, "!status 7,"]),
    (IBGDA + "NULL value cannot allocate mlx5dv_devx_uar\n" + IBGDA + "non-zero status: 7 setup "
     "failed",
     ["DEVX", "privileged", "Consequence", "!" + NOT_UNDERSTOOD]),
    ("Error in mlx5dv_devx_obj_modify for INIT2RTR_QP with syndrome 1ffea3",
     ["NVSHMEM", "0x1ffea3", "!errno"]),
    ("ibrc.cpp:700: non-zero status: 12 ibv_poll_cq failed, status: 12", ["status 12", "NVSHMEM_"]),
    ("Got ibdevx completion with error. hws: 0 ves: 88, syn: 13", ["status 10", "0x88"]),
    (IBGDA + "neither nv_peer_mem, or nvidia_peermem detected. Skipping transport.", ["peermem"]),
    ("WARN: cudaHostRegister with IoMemory failed with error=800.", ["PeerMappingOverride"]),
    ("transport.cpp:215: init failed for transport: IBGDA", ["could not start its RDMA"]),
    ("transport.cpp:nvshmemi_transport_init:200: init failed for remote transport: ibrc",
     ["could not start its RDMA"]),
    ("init.cu:1000: non-zero status: 3 building transport map failed", ["NVSHMEM_DEBUG"]),
    ("transport.cpp:410: non-zero status: 7 connect EPS failed", ["own code"]),
    ("DeepEP dispatch RDMA sender timeout, channel: 0, RDMA: 1, nvl: 2", ["DeepEP timed out"]),
    ("RuntimeError: DeepEP error: CPU recv timeout", ["DeepEP timed out"]),
    (GLOG + "worker_pool.cpp:400] Worker: Received context async event port error for context "
     "mlx5_2",
     ["event 10", "Mooncake", "mlx5_2"]),
    (GLOG + "rdma_endpoint.cpp:400] [Handshake] Failed to modify QP to RTR, check mtu, gid, peer "
     "lid, "
     "peer qp num: Connection timed out [110]", ["ETIMEDOUT", "MC_ENABLE_DEST_DEVICE_AFFINITY"]),
    (GLOG + "rdma_transport.cpp:600] RdmaTransport: No available RNIC", ["no usable RDMA device"]),
    (GLOG + "topology.cpp:60] No RDMA devices found, check your device installation", ["Mooncake"]),
    (GLOG + "rdma_context.cpp:500] No matched device found: mlx5_9", ["name is wrong", "mlx5_9"]),
    (GLOG + "rdma_context.cpp:500] No suitable GID found on mlx5_1/1", ["MC_GID_INDEX"]),
    (GLOG + "rdma_context.cpp:500] GID is NULL, please check your GID index", ["no usable GID"]),
    (GLOG + "rdma_context.cpp:500] Device mlx5_1 port not active", ["port is not active"]),
    (GLOG + "worker_pool.cpp:200] Worker: Cannot make connection for endpoint: a:1@mlx5_0",
     ["Consequence"]),
    ("[enforce fail at gloo/transport/ibverbs/pair.cc:400] wc->status == IBV_WC_SUCCESS. 12 vs 0.",
     ["status 12", "Gloo"]),
    ("[enforce fail at gloo/transport/ibverbs/buffer.cc:60] mr_ != nullptr. ibv_reg_mr: Bad "
     "address",
     ["Gloo", "EFAULT"]),
    (WARN + "Error: network IB not found.", ["no usable RDMA device", "NCCL_IB_HCA"]),
    (NCCL + " : mlx5_4:1 GID table changed\n" + RETRY, ["event 18"]),
    (NCCL + ": read failed in ncclIbRoceGetVersionNum: Invalid argument", ["no usable GID"]),
    (OFI + "Couldn't enable endpoint. RC: -22, ERROR: Invalid argument", ["open an endpoint"]),
    ("modprobe: ERROR: could not insert 'nvidia_peermem': Invalid argument", ["does not load"]),
    ("I0102 03:04:05.1 7 transfer_engine.cpp:200] Topology discovery complete. Found 0 HCAs.",
     ["lacks an RDMA device"]),
    ("local_nic: mlx5_2, peer_nic: b:1@mlx5_2, retry_cnt: 0): local protection error",
     ["Mooncake", "Likely:? PCIe ACS"]),
    ("WARN: device erdma_0 is not enumerated as an mlx5 device. Skipping...", ["another vendor"]),
    (GLOG + "rdma_context.cpp:580] User-specified GID index 0 on mlx5_8/ has no associated "
     "network device\n"
     + GLOG + "rdma_context.cpp:80] Failed to open device mlx5_8 on port 1 with GID 0\n"
     + GLOG + "rdma_transport.cpp:660] RdmaTransport: No available RNIC\n"
     + GLOG + "rdma_transport.cpp:100] RdmaTransport: cannot initialize RDMA resources\n"
     + GLOG + "transfer_engine_impl.cpp:290] Failed to install RDMA transport, type=rdma",
     ["^[^.]*has no network interface", "MC_GID_INDEX", "!no usable RDMA device"]),
]

MPI_JOBS = [
    (UCX + "Transport retry count exceeded on mlx5_0:1/RoCE (synd 0x15 vend 0x81 hw_synd 0/0)",
     ["Likely:? the peer's process", "UCX_NET_DEVICES", "PFC"]),
    (UCX_ERROR + "ibv_create_ah(dlid=49152 sl=0 port=1 src_path_bits=0 dgid=::ffff:192.0.2.9 "
     "sgid_index=3 traffic_class=0) for UD verbs connect on mlx5_0 failed: Connection timed out",
     ["address handle", "ARP", r"192\.0\.2\.9", "UCX_IB_GID_INDEX"]),
    (UCX_ERROR + "mlx5dv_devx_obj_create(QP) failed on mlx5_0, syndrome 0x5d668c: Remote I/O error",
     ["QP could not be created", "0x5d668c", "firmware"]),
    (UCX_ERROR + "mlx5dv_devx_obj_modify(opcode=0x503) failed, syndrome 0x1: Remote I/O error",
     ["could not be connected"]),
    ("ud_ep.c:270 Fatal: UD endpoint 0x1 to <no debug data>: unhandled timeout error",
     ["did not answer"]),
    (UCX_ERROR + "error Endpoint timeout was not handled for ep 0x1", ["UCX_NET_DEVICES"]),
    ("ucp.exceptions.UCXError: Connection reset by remote peer",
     ["peer went away", "Other transp"]),
    (UCX_ERROR + "no active messages transport to b: self/memory - Destination is unreachable",
     ["UCX_TLS"]),
    (UCX_ERROR + "no usable transports/devices (asked rc on all devices)", ["ucx_info -d"]),
    ("UCX WARN network device 'mlx5_9:1' is not available, please use one or more of: 'lo'(tcp)",
     ["mlx5_9", "ucx_info -d"]),
    ("E0102 03:04:05.1 7 ucx_utils.cpp:500] Failed to ucp_mem_map: Input/output error",
     ["NIXL", "registration"]),
    (EFA + "cq:efa_rdm_txe_handle_error():7<warn> err: 103, message: Unresponsive remote (was "
     "previously responsive) (13)", ["Likely:? the peer's process", "!security group"]),
    (EFA + "cq:rxr_cq_write_tx_error():2<warn> rxr_cq_write_tx_error: err: 15, prov_err: Block "
     "device required (15)", ["status 15", "QP is gone", "!datagram"]),
    (EFA + "eq:efa_eq_write_error():6<warn> Unable to write to EQ: Missing or unavailable event "
     "queue. prov_errno: Bad address (-14)",
     ["EFAULT", "!0xf"]),
    (EFA + "av:efa_ah_alloc():2<warn> ibv_create_ah failed with EINVAL.", ["availability zone"]),
    ("nixl: completion error: Unreachable remote", ["security group"]),
    ("OFI completion: Unresponsive receiver (reachable by EFA device but handshake failed)",
     ["handshake", "!security group"]),
    ("error: Bad queue pair (QP) number", ["QP is gone"]),
    ("rdmap16s27: bad wc status 20", ["EFA peer does not answer", "!subnet manager"]),
    ("fi_getinfo(): util/pingpong.c:1446, ret=-61 (No data available)", ["fi_info"]),
    ("fi_mr_reg(): util/pingpong.c:1385, ret=-12 (Cannot allocate memory)", [MEMLOCK]),
    ("The InfiniBand retry count between two MPI processes has been\nexceeded.", ["status 12"]),
    ("WARNING: There was an error initializing an OpenFabrics device.\n\n  Local host:   cn4\n"
     "  Local device: mlx5_3", ["on cn4", "mlx5_3", "--mca pml ucx"]),
    ("No OpenFabrics connection schemes reported that they were able to be", ["rdmacm"]),
    ("WARNING: There is at least non-excluded one OpenFabrics device found,\nbut there are no "
     "active "
     "ports detected", ["port is not active"]),
    ("The OpenFabrics (openib) BTL failed to initialize while trying to\nallocate some locked "
     "memory.",
     [MEMLOCK]),
    ("WARNING: It appears that your OpenFabrics subsystem is configured to only\nallow registering "
     "part of your physical memory.", ["log_num_mtt"]),
    ("[cn1:mpi_rank_3][handle_cqe] [] Got completion with error 12, vendor code=0x81, dest rank=40",
     ["MVAPICH", "status 12", "0x81", "MV2_IBA_HCA"]),
    ("[cn1:mpi_rank_3][async_thread] Got FATAL event 3", ["MVAPICH", "event 3"]),
    ("MPIDI_OFI_mpi_init_hook(1): OFI addrinfo() failed (ofi_init.c:1:No data available)",
     ["Intel MPI", "FI_PROVIDER"]),
    ("open_fabric(1): OFI fi_getinfo() failed (ofi_init.c:1:No data available)",
     ["no usable RDMA"]),
    ("create_endpoint(2): OFI endpoint open failed (ofi_init.c:2:create_endpoint:Invalid argument)",
     ["EINVAL"]),
    ("MPIDI_OFI_handle_cq_error(9): OFI poll failed (ofi_events.c:9:Input/output error)",
     ["errno 5 ", "FI_LOG_LEVEL"]),
    (UCX + "Local protection on mlx5_0:1/IB (synd 0x4 vend 0x51 hw_synd 0/2)",
     ["Likely:? PCIe ACS"]),
    (UCX + "Local protection on mlx5_0:1/IB (synd 0x4 vend 0x52 hw_synd 0/0)",
     ["Likely:? a buffer"]),
    (UCX_ERROR + "failed to register address 0x7f00 (cuda) length 4096 on md[4]=mlx5_0: "
     "Input/output error", ["Likely:? it is GPU memory", "UCX_IB_GPU_DIRECT_RDMA"]),
    ("cn1:rank0: PSM3 can't open nic unit: 0 (err=23)", ["FI_PROVIDER", "!errno 23"]),
    (UCX_ERROR + "ibv_reg_mr(address=0x7f00, length=4096, access=0xf) failed: Bad address\n"
     + UCX_ERROR + "failed to register address 0x7f00 (host) length 4096: Input/output error",
     ["EFAULT", "!EIO|Another"]),
    ("libfabric:7:ofi_rxm:ep_ctrl:rxm_eq_readerr():84<warn> fi_eq_readerr: err: Connection timed "
     "out "
     "(110), prov_err: Invalid argument (22)", ["Nothing answered", "!EINVAL"]),
    ("na_ofi_getinfo(): fi_getinfo failed, rc: -61(No data available).", ["no usable RDMA device"]),
    ("[error] util/pingpong.c:1580: fi_av_insert: 0 addresses inserted", ["FI_VERBS_GID_IDX"]),
]

STORAGE = [
    (SPDK + "CQ transport error -6 (No such device or address) on qpair id 1", ["ENXIO"]),
    (SPDK + "Unable to create CQ, errno 12.", ["SPDK", "CQ could not be created"]),
    (SPDK + "Subsystem 'nqn.a' does not allow host 'nqn.b'", ["does not allow this host"]),
    (SPDK + "Connect command completed with error: sct 1, sc 132", ["does not allow this host"]),
    (SPDK + "Connect command completed with error: sct 1, sc 130", ["no such subsystem"]),
    ("!!! WARNING !!! For RDMA to work properly user memlock (ulimit -l) must be big enough",
     ["Ceph", "ulimit -l"]),
    ("7f0000000700 -1 RDMAConnectedSocketImpl activate failed to transition to RTR state: (22) "
     "Invalid argument", ["Ceph", "EINVAL", "could not be connected"]),
    ("[E] VERBS RDMA rdma read error IBV_WC_RETRY_EXC_ERR to 192.0.2.9 (nsd1) on mlx5_0 port 1 "
     "fabnum 0 vendor_err 129", ["GPFS", "status 12", "0x81", r"192\.0\.2\.9", "!never worked"]),
    ("[E] VERBS RDMA closed connection to 192.0.2.9 (nsd1) on mlx5_0 port 1 fabnum 0 error 733",
     ["Consequence", "GPFS"]),
    ("beegfs: __IBVSocket_recvWC: Connection error (wc_status: 12; msg: retries exceeded error)",
     ["BeeGFS", "status 12"]),
    ("beegfs: cp(1): readfile: SocketError. ErrCode: -70", ["ECOMM"]),
    ("beegfs: cp(1): Communication error in RECVDATA stage. Node: store3", ["store3"]),
    ("beegfs: Connect failed: beegfs-meta@192.0.2.9:8005 (protocol: RDMA)", ["rping"]),
    ("rpc ERR crt_hg_req_send_cb() RPC failed; rc: DER_HG(-1020): 'Transport layer mercury error'",
     ["DAOS", "Other transports"]),
    ("mercury->mem: [error] na_ofi_mem_register() fi_mr_regv() failed, rc: -14 (Bad address)",
     ["DAOS", "EFAULT"]),
    ("IBManager can't find available device!", ["3FS", "no usable RDMA device"]),
    ("IBSocket [RDMA://a:1] dev mlx5_0:1 not active", ["port is not active"]),
    ("IBSocket [RDMA://a:1] closed before connected, can't modify QP to RTR, errno 110",
     ["3FS", "ETIMEDOUT"]),
    (LNET + "kiblnd_create_conn()) Can't create QP: -12, send_wr: 409", ["Lustre", "ENOMEM"]),
    (LNET + "kiblnd_post_rx()) Rx from 192.0.2.9@o2ib failed: -22", [NOT_UNDERSTOOD, "!status"]),
    (LNET + "kiblnd_hdev_setup()) Failed to bind ib0:192.0.2.1 to device: -99", ["EADDRNOTAVAIL"]),
    ("ksmbd: smb_direct: Recv error. status='local length error (1)' opcode=128",
     ["ksmbd", "status 1,"]),
    ("CIFS: VFS: smbd_create_id:600 rdma_resolve_addr() completed -113 error",
     ["cifs", "address resol"]),
    ("nvmet_rdma: binding CM ID to 192.0.2.1:4420 failed (-19)",
     ["NVMe target", "could not be bound"]),
    ('nvme nvme0: Connect Invalid Data Parameter, subsysnqn "nqn.a"',
     ["no such subsystem", "nqn.a"]),
    ("nvme nvme0: Connect for subsystem nqn.a is not allowed, hostnqn: nqn.b",
     ["not allow this host"]),
    ("nvme nvme0: Connect Invalid SQE Parameter, qid 9", ["refused the Connect", "qid 9"]),
    ("nvme nvme0: Connect command failed: authentication required", ["authentication required"]),
    ("nvme nvme0: Connect command failed, error wo/DNR bit: -16389", ["Symptom", "MTUs"]),
    ("nvme_fabrics: no handler found for transport rdma.", ["modprobe nvme_rdma"]),
    ("nvmet: connect request for invalid subsystem nqn.a!", ["no such subsystem"]),
    ("nvmet: connect by host nqn.b for subsystem nqn.a not allowed",
     ["not allow this host", "nqn.b"]),
    ("ib0: multicast join failed for ff12:401b:ffff::1, status -22", ["multicast join", "EINVAL"]),
    (SPDK + "NVMe trtype 1 (RDMA) not available", ["--with-rdma"]),
    (SPDK + "Transport type 'RDMA' unavailable.", ["--with-rdma"]),
    ("[2026-03-01T04:05:06.2+00:00 SvrConn0: 228 IBSocket.cc:738 CRITICAL] IBSocket "
     "RDMA://a/mlx5_0:1/9 accept timeout, port {mlx5_1:1}",
     ["never came", "GID index", "!on 2026"]),
    ("nvmet_rdma: failed to create_qp ret= -12", ["too deep or too many", "!locked memory"]),
]

FABRIC_TESTS = [
    (PERFTEST + "0", ["Likely:? nothing ever completed", "-s 64"]),
    (PERFTEST + "900", ["Likely:? packets are lost under load", "!nothing ever"]),
    (ADDRESSES.format(IPV4_GID + "1", LINK_LOCAL_GID) + "Failed to modify QP 263 to RTR",
     ["Likely:? one GID is IPv4", "-x with"]),
    (" Found Incompatibility issue with GID types.", ["index is wrong", "-x with"]),
    ("Unexpected CM event bl blka 8\n Unable to perform rdma_client function",
     ["connection rejected", "!" + NOT_UNDERSTOOD]),
    (" Port number 1 state is Down", ["port is not active"]),
    (" Did not detect devices", ["no usable RDMA device"]),
    (" Did not get Message for 120 Seconds, exiting..", ["no message arrived"]),
    ("Couldn't connect to 192.0.2.9:18515\nUnable to open file descriptor for socket connection",
     ["RDMA was not tried"]),
    (" Unable to read to socket/rdma_cm\n Failed to exchange data between server and clients",
     ["peer went away", "!" + NOT_UNDERSTOOD]),
    ("Couldn't allocate MR\n Couldn't create IB resources", [MEMLOCK]),
    ("  local address:  LID 0x0000, QPN 0x000017, PSN 0xbcc94d, GID ::\n"
     "  remote address: LID 0x0000, QPN 0x000018, PSN 0xe300ae, GID ::\nFailed to modify QP to RTR",
     ["all zeros", "-g with"]),
    ("Failed status remote operation error (11) for wr_id 2", ["status 11", "examples"]),
    ("can't read sgid of index 5000", ["no usable GID"]),
    ("Couldn't read/write remote address", ["peer went away"]),
    ("Failed to open device", ["could not be opened"]),
    ("IB device mlx5_9 not found", ["name is wrong"]),
    ("No IB devices found", ["no usable RDMA device"]),
    ("Couldn't get context for rxe_a", ["could not be opened"]),
    ("failed to modify QP to RTR: Invalid argument", ["qperf", "-cm1"]),
    ("libibverbs: Warning: Driver mlx5 does not support the kernel ABI of 2 (supports 1 to 1) for "
     "device /sys/class/infiniband/mlx5_3", ["does not match", "mlx5_3"]),
    ("libibverbs: Warning: couldn't load driver 'libmlx4-rdmav34.so': no such file", ["libmlx4"]),
    ("libibverbs: Warning: no userspace device-specific driver found for /sys/x",
     ["provider library"]),
    ("libibverbs: Warning: RLIMIT_MEMLOCK is 16384 bytes.", ["16384 bytes", "ulimit -l"]),
    ("ibwarn: [7] mad_rpc_open_port: can't open UMAD port ((null):0)", ["ib_umad"]),
    ("allocated GPU buffer address at 00007f00 pointer=0x7f00\nCouldn't allocate MR\nfailed to "
     "create mr",
     ["Likely:? it is GPU memory", "--use_cuda_dmabuf", "!locked memory"]),
    ("Unable to open file descriptor for socket connection", ["RDMA was not tried"]),
]

MEANINGS = [
    ("irdma: abnormal ae_id = 0x112 bool qp=1 qp_id = 9", ["remote access error"]),
    ("irdma: abnormal ae_id = 0x208 bool qp=1 qp_id = 9", ["invalid request"]),
    ("bnxt_re0: bad wc status 21, vendor_err 0x5", ["MEMORY_MGT_OPERATION_ERR"]),
    ("bnxt_re0: bad wc status 6, vendor_err 0x5", ["MEMORY_MGT_OPERATION_ERR"]),
    ("bnxt_re0: bad wc status 19, vendor_err 0x8", ["HW_FLUSH_ERR", "Consequence", "!PCIe fault"]),
    ("bnxt_re0: bad wc status 11, vendor_err 0x8", ["REMOTE_OPERATION_ERR", "!HW_FLUSH_ERR"]),
    ("bad wc status 19", ["cxgb4", "no receive posted"]),
    ("bad wc status 22", ["TM_ERR"]),
    ("bad wc status 23", ["TM_RNDV_INCOMPLETE"]),
    ("bad wc status 12", ["!ping -M do"]),
    (CXGB4.format(0, "0x1", 0), ["the peer's WRITE", "invalidated or freed"]),
    (CXGB4.format(3, "0x1", 1), ["our own SEND", "lkey", "!invalidated or freed"]),
    (CXGB4.format(3, "0x10", 0), ["CRC", "has not failed"]),
    ("mlx5_1/1: QP 300 error: local protection error (0x3b 0x0 0x9d)",
     ["responder", "rkey", "status 10", "!lkey"]),
    ("mlx5_1/1: QP 300 error: local protection error (0x52 0x0 0x0)", ["lkey"]),
    (COMMAND.format("INIT2RTR_QP(0x503)", "bad parameter(0x3)"), ["Likely:? a wrong GID index"]),
    (COMMAND.format("CREATE_CQ(0x400)", "limits exceeded(0x8)"), ["Likely:? too many"]),
    (COMMAND.format("ACCESS_REG(0x805)", "bad operation(0x2)"), ["fails no connection"]),
    (MLX5 + "print_health_info:400:(pid 0): Health issue observed, High temperature, severity(2)",
     ["reports a fault", "High temperature"]),
    (MLX5 + "Port module event[error]: module 0, Cable error, Power budget exceeded",
     ["optic fault"]),
    (MLX5 + "Port module event: module 0, Cable unplugged", ["optic fault"]),
    ("bnxt_en 0000:19:00.0: AMD-Vi: Event logged [IO_PAGE_FAULT domain=0x2f address=0x0 flags=0x0]",
     ["IOMMU fault", "0000:19:00.0", "!unrelated"]),
    ("AMD-Vi: Event logged [IO_PAGE_FAULT device=41:00.0 domain=0x2f address=0x0 flags=0x0]",
     ["IOMMU fault", "41:00.0", "unrelated"]),
    ("DMAR: [DMA Read NO_PASID] Request device [3b:00.0] fault addr 0x1000 [fault reason 0x06] PTE "
     "Read access is not set", ["IOMMU fault", "3b:00.0", "iommu=pt"]),
    ("infiniband efa_0: Failed to process command CREATE_QP (opcode 1) comp_status 1 err -22",
     ["QP could not be created", "EINVAL", "!status 1"]),
    ("nvme_rdma: disagrees about version of symbol ib_mr_pool_get", ["does not match the RDMA"]),
    ("ko2iblnd: Unknown symbol rdma_resolve_addr (err -22)",
     ["does not match the RDMA", "!resolut"]),
    ("infiniband mlx5_0: Responder error cqe on cqn 0x406:\ninfiniband mlx5_0: syndrome 0x5, "
     "vendor "
     "syndrome 0xf9", ["WR flushed", "!" + NOT_UNDERSTOOD]),
]

OWN_LINES = [
    (OWN + "we rejected the peer: consumer defined (reason 28), nvme status 4 (invalid host SQ "
     "size)",
     ["we rejected the peer", "SQ size", "!by the peer"]),
    (OWN + "the move to RTR was refused: GID index 5 is empty (errno 61), peer ::ffff:192.0.2.9",
     ["GID index 5 is empty", "ENODATA"]),
    (OWN + "the target refused the Connect command: the host is not allowed (NVMe status 0x184)",
     ["refused the Connect command", "0x184", "!no reason given"]),
    (OWN + "the adapter's requester code 0x0c", ["requester code 0x0c", "!no reason given"]),
    (OWN + "transport retry counter exceeded (status 12), peer lid 17", ["!peer lid[,;]|PFC"]),
    ("rdma_qperr: rxe0/1 qp 7 crashed: app pid 5: signal 11, peer 192.0.2.9", ["crashed|died"]),
    ("rdma_qperr: rxe0 reg_mr refused: app pid 5: the limit on locked memory is 65536 bytes; it "
     "had "
     "0 in use and asked for 1048576 (errno 12)", ["reg_mr refused", "65536 bytes", "rxe0"]),
    ("rdma_qperr: rxe0 create_qp refused: app pid 5: no limit is shown to be the cause (errno 22)",
     ["QP could not be created", "EINVAL"]),
    ("rdma_qperr: rxe0 cgroup refused: app pid 5: the RDMA cgroup's hca_handle is used up (errno "
     "11)",
     ["hca_handle is used up", "!could not be opened"]),
]

PROGRAM_LINES = (REFUSED_CALLS + GPU_JOBS + MPI_JOBS + STORAGE + FABRIC_TESTS + MEANINGS
                 + OWN_LINES)

# They have the words of RDMA or of failure, and are no failure of RDMA.
NO_FAILURES = [
    INFO + "Call to ibv_reg_dmabuf_mr failed with error Bad file descriptor",
    INFO + "NET/IB : Using [0]mlx5_0:1/IB [1]mlx5_1:1/RoCE ; OOB eno1:192.0.2.3<0>",
    INFO + "Channel 00/0 : 3[3] -> 11[3] [send] via NET/IB/3/GDRDMA",
    "Mar  1 04:05:06 rdma-node4 sshd[7]: error: kex_exchange_identification: Connection reset",
    "rdma_qperr: module verification failed: signature and/or required key missing",
    "libfabric:7:1790000000::verbs:fabric:vrb_get_device_attrs():600<info> ibv_create_qp failed",
    "main.c:(.text+0x1): undefined reference to `ibv_reg_mr': error",
    'fprintf(stderr, "Failed to modify QP to RTR\\n");',
    " ? mlx5_ib_modify_qp+0x12/0x30 [mlx5_ib] error",
    "RDMA test finished: 12 passed, 0 failed",
    "port_rcv_errors on mlx5_0: 0",
    "xhci_hcd 0000:00:14.0: AMD-Vi: Event logged [IO_PAGE_FAULT domain=0x1 address=0x0 flags=0x0]",
    "gateway: Endpoint timeout",
    "Failed to open device /dev/video0",
    "job 7 of the cq service ended with exit status 12",
    "libfabric:7:verbs:eq:vrb_set_rnr_timer():474<warn> Unable to modify QP attribute",
]
