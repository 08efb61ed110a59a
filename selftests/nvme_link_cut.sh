#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A link is cut under NVMe reads. No RDMA error is reported: the host gives up on
# its own timer, and only the call stack tells that from a clean disconnect.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

RECOVERY='nvme_rdma_@(error_recovery_work|timeout)'
# The admin queue, and an I/O queue for each of up to two CPUs.
QUEUES=0
# By queue number, for the first connection.
declare -A HOST_QPN=() TARGET_QPN=()

live_queues_are_listed() {
	local queue

	for ((queue = 0; queue < QUEUES; queue++)); do
		wait_for 30 qps_find "$DEV_A" nvme_rdma "$queue" || return
		HOST_QPN[$queue]=${QPNS[0]}
		wait_for 30 qps_find "$DEV_B" nvmet_rdma "$queue" || return
		TARGET_QPN[$queue]=${QPNS[0]}
		expect file_is "$DEBUGFS/$DEV_A/qps" "*${HOST_QPN[$queue]} RC RTS nvme_rdma $queue*"
	done
}

live_record_describes_the_connection() {
	wait_for 30 records_find "$DEV_A/${HOST_QPN[1]}" status=live || return
	expect_key format 1
	expect_key device "$DEV_A"
	expect_key role client
	expect_key local_addr "$ADDR_A"
	expect_key peer_addr "$ADDR_B"
	expect_key peer_port "$NVME_PORT"
	expect_no_key cause
	expect_events 'modify INIT' 'modify RTR' 'modify RTS'

	wait_for 30 records_find "$DEV_B/${TARGET_QPN[1]}" status=live || return
	expect_key role server
	expect_key peer_addr "$ADDR_A"
}

files_are_for_root_only() {
	local modes

	modes=$(find "$DEBUGFS" -type f -printf '%m %U\n' | sort -u)
	expect_equal "the modes and owners" "$modes" '400 0'
}

host_queues_failed() {
	local queue qpn

	for queue in "${!HOST_QPN[@]}"; do
		qpn=${HOST_QPN[$queue]}
		wait_for 30 records_find failures device="$DEV_A" qpn="$qpn" destroyed=yes || continue
		expect_match headline "$HEADLINE" "$DEV_A/1 qp $qpn failed: nvme_rdma queue $queue *"
		expect_key status failed
		expect_key owner nvme_rdma
		expect_key queue "$queue"
		expect_key nvme_controller "$NVME_CTRL"
		expect_key sysfs_inode "$(stat -Lc %i "$NVME_SYSFS")"
		expect_key interface "$NETDEV_A"
		expect_key interface_mtu 1400
		expect_key cause owner_recovery
		expect_key reason "gave up in $RECOVERY"
		expect_key teardown_by 'kworker/*'
		expect_key teardown_stack "* $RECOVERY *"
		expect_key queried_state RTS
		expect_events 'modify RTS' 'modify ERR*' 'flush x*'
	done
}

failure_is_logged_once() {
	expect_log_count 1 "rdma_qperr: ${HEADLINE%% failed: *} failed: *"
	expect_log_count 1 "rdma_qperr: $HEADLINE, peer $ADDR_B*"
}

each_failure_is_logged_once() {
	qperr_settle
	expect_records "$QUEUES" failures device="$DEV_A" cause=owner_recovery || return
	each_record failure_is_logged_once
}

records_outlive_the_reconnect() {
	local queue

	nvme_restore_link || return
	expect nvme_reads_stop
	for queue in "${!HOST_QPN[@]}"; do
		# Where numbers are reused, a reconnect that failed can have this one too.
		[[ $REUSES_NUMBERS ]] || expect_records 1 "$DEV_A/${HOST_QPN[$queue]}" status=failed
		expect_records 1 "$DEV_A/${HOST_QPN[$queue]}" cause=owner_recovery || continue
		expect_key owner nvme_rdma
		expect_key queue "$queue"
		expect_key status failed
		expect_key destroyed yes
	done
	qps_find "$DEV_A" nvme_rdma
	expect_equal "live host QPs" "${#QPNS[@]}" "$QUEUES"
}

target_queues_failed() {
	local queue

	for queue in "${!TARGET_QPN[@]}"; do
		wait_for 60 records_find failures device="$DEV_B" qpn="${TARGET_QPN[$queue]}" \
			destroyed=yes || continue
		expect_key owner nvmet_rdma
		expect_key queue "$queue"
		expect_key role server
	done
}

ids_rise() {
	expect_number id "${REC[id]}" -gt "$previous_id"
	previous_id=${REC[id]}
}

failures_are_ordered_and_counted() {
	local previous_id=0

	qperr_settle
	records_find failures
	each_record ids_rise
	records_find failures device="$DEV_A"
	expect_counter "$DEV_A" failed -eq "${#RECORDS[@]}"
	expect_counter "$DEV_A" failed_dropped -eq 0
	expect_counter "$DEV_A" queries -ge "$QUEUES"
	qps_find "$DEV_A"
	expect_counter "$DEV_A" live -eq "${#QPNS[@]}"
}

fabric_up rxe
find_number_reuse
qperr_load
nvme_target_up
nvme_connect nr_io_queues=2
QUEUES=$(<"$NVME_SYSFS/queue_count")
nvme_reads_start

check "qps lists both ends, with owner and queue" live_queues_are_listed
must test "${#TARGET_QPN[@]}" = "$QUEUES"
check "a live record describes its connection" live_record_describes_the_connection
check "a healthy connection is silent" expect_silence
must ip link set "$NETDEV_A" mtu 1400
nvme_cut_link
qperr_settle
must ip link set "$NETDEV_A" mtu 1300
check "each host QP failed, with owner, queue and cause" host_queues_failed
check "each failure has one log line" each_failure_is_logged_once
check "the target's abandoned QPs failed too" target_queues_failed
check "the records outlive the QPs and the reconnect" records_outlive_the_reconnect
check "failures are in order, and the counters agree" failures_are_ordered_and_counted
check "every file has mode 0400" files_are_for_root_only
