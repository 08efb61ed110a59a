#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The module and the devices go away at awkward moments, and nothing is harmed.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

SPARE=rxe_spare

data_survives_the_trip() {
	expect dd if=/dev/urandom of="$SCRATCH/data" bs=64k count=2 status=none
	expect dd if="$SCRATCH/data" of="$NVME_DISK" bs=64k oflag=direct status=none
	expect dd if="$NVME_DISK" of="$SCRATCH/copy" bs=64k count=2 iflag=direct status=none
	expect cmp "$SCRATCH/data" "$SCRATCH/copy"
}

reads_go_on() {
	wait_for 60 nvme_reads_pass $(($(nvme_read_count) + 16))
}

connection_never_broke() {
	expect nvme_is_live
	expect_log_count 0 '*nvme*@(error recovery|Reconnecting)*'
}

unloading_under_io() {
	local round

	for round in 1 2 3; do
		wait_for 30 qps_find "$DEV_A" nvme_rdma || fail "in round $round"
		reads_go_on
		qperr_unload
		expect test ! -e "$DEBUGFS" -a ! -e "$COUNTERS"
		reads_go_on
		qperr_load
	done
	data_survives_the_trip
	connection_never_broke
	expect_silence
}

open_file_holds_the_module() {
	local file

	exec {file}<"$DEBUGFS/failures" || return
	expect_not rmmod rdma_qperr 2>/dev/null
	exec {file}<&-
	expect test -d /sys/module/rdma_qperr
}

# remove_with_files_open DEVICE QPN: one file of each kind, and one of them half read.
remove_with_files_open() {
	local half_read record qps events

	wait_for 30 test -e "$DEBUGFS/$1/$2" || return
	exec {half_read}<"$DEBUGFS/$1/$2" {record}<"$DEBUGFS/$1/$2" \
		{qps}<"$DEBUGFS/$1/qps" {events}<"$DEBUGFS/$1/events" || return
	expect read -r -u "$half_read" _
	expect device_remove "$1"
	expect test ! -e "$COUNTERS/$1"
	# These reads may fail, but they have to return.
	mapfile -u "$half_read" _ 2>/dev/null
	mapfile -u "$record" _ 2>/dev/null
	mapfile -u "$qps" _ 2>/dev/null
	mapfile -u "$events" _ 2>/dev/null
	exec {half_read}<&- {record}<&- {qps}<&- {events}<&-
}

removing_another_device() {
	spare_netdev_up
	must device_add "$SPARE" rxe qperr_c
	wait_for 30 qps_find "$SPARE" || return
	remove_with_files_open "$SPARE" "${QPNS[0]}"
	reads_go_on
	connection_never_broke
	expect nvme_reads_stop
}

removing_the_device_in_use() {
	expect qps_find "$DEV_A" nvme_rdma || return
	remove_with_files_open "$DEV_A" "${QPNS[0]}"
	qperr_settle
	expect_records 2 failures device="$DEV_A"
	expect_records 2 failures device="$DEV_A" owner=nvme_rdma cause=device_reset
	must device_add "$DEV_A" rxe "$NETDEV_A"
	nvme_connect keep_alive_tmo=30
	data_survives_the_trip
	wait_for 30 qps_find "$DEV_A" nvme_rdma 1
}

teardown_works_without_the_module() {
	qperr_unload
	data_survives_the_trip
	nvme_disconnect
}

fabric_up rxe
qperr_load
nvme_target_up
nvme_connect keep_alive_tmo=30
nvme_reads_start
check "unloading and loading under I/O" unloading_under_io
check "an open file keeps the module loaded" open_file_holds_the_module
check "removing a device with its files open, under I/O on another" removing_another_device
check "removing the host's device with its files open" removing_the_device_in_use
check "QPs that the module saw work and close without it" teardown_works_without_the_module
