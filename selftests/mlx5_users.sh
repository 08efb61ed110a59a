#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Real users of the mlx5 driver, on the adapter model. One cut serves NVMe and NFS.
# deps: mlx5

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/mlx5_model.sh
source "$SELFTESTS/lib/mlx5_model.sh"
# shellcheck source=selftests/lib/mlx5_users.sh
source "$SELFTESTS/lib/mlx5_users.sh"

WRITER='' READER=''

# runs_silently OWNER START_COMMAND...
runs_silently() {
	"${@:2}" && programs_finish || return
	expect_silence
	expect records_find "$DEV_A/records" owner="$1" status=closed
	expect records_find "$DEV_B/records" owner="$1" status=closed
}

# Its RC QPs have their receives in shared queues that it makes through DEVX.
ucx_is_silent() {
	model_mark
	runs_silently ucx_perftest ucx_start -t tag_bw -n 100 -w 1
	expect_commands CREATE_UMEM -gt 0
}

ipoib_is_silent() {
	expect ipoib_ping
	expect ipoib_mode connected
	expect ipoib_ping
	wait_for 60 records_find "$DEV_A/records" owner=ib_ipoib type=RC status=live
	expect ipoib_mode datagram
	wait_for 60 records_find "$DEV_A/records" owner=ib_ipoib type=RC status=closed
	expect_silence
}

write_file() {
	dd if="$SCRATCH/data" of="$NFS_MOUNT/$1" bs=16k oflag=direct status=none
}

storage_is_silent() {
	expect nvme_read_once 4
	expect write_file before
	expect cmp "$SCRATCH/data" "$NFS_EXPORT/before"
	expect nvme_disconnect
	expect nfs_unmount
	expect_clean_close nvme_rdma nvmet_rdma
	expect_clean_close rpcrdma rpcrdma
}

# ran_out_of_retries KEY=VALUE...
ran_out_of_retries() {
	wait_for 120 records_find failures device="$DEV_A" syndrome=0x15 "$@" || return
	expect_key cause wc_retry_exc_err
	expect_key vendor_syndrome 0x81
	expect_key role client
	expect_key peer_addr "$ADDR_B"
}

work_completes() {
	expect wait "$READER"
	expect wait "$WRITER"
	expect cmp "$SCRATCH/data" "$NFS_EXPORT/during"
}

model_up adapters=2
qperr_load
companion_load
check "ib_send_bw is silent" runs_silently ib_send_bw perftest_start ib_send_bw -n 100 -s 4096
check "UCX is silent" ucx_is_silent
ipoib_up
check "IPoIB is silent, in both modes" ipoib_is_silent

must dd if=/dev/urandom of="$SCRATCH/data" bs=16k count=2 status=none
nvme_target_up
nfs_server_up
# No keep-alive times out before the QPs run out of retries.
nvme_connect keep_alive_tmo=300
nfs_mount
check "NVMe and NFS work and close silently" storage_is_silent

nvme_connect keep_alive_tmo=300
nfs_mount
must model cut
spawn nvme_read_once
READER=$SPAWNED
spawn write_file during
WRITER=$SPAWNED
# They cannot be stopped while the link is cut.
defer model mend
check "a cut link under NVMe" ran_out_of_retries owner=nvme_rdma queue=1
check "a cut link under NFS" ran_out_of_retries owner=rpcrdma
must model mend
check "the read and the write complete when the link is back" work_completes
