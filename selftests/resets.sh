#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A device is removed under its connections, or under none.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

DEVICE_FATAL=8

remove_and_add() {
	device_remove "$DEV_A" && device_add "$DEV_A" rxe "$NETDEV_A"
}

start_afresh() {
	qperr_reload
	log_mark
}

# The core removes its newest client first, so owners go before the recorder, or after it.
is_one_incident() {
	local queues

	nvme_connect keep_alive_tmo=0 ctrl_loss_tmo=0
	ulp_connect 2 2
	wait_for 30 qps_find "$DEV_A" nvme_rdma
	queues=${#QPNS[@]}
	must remove_and_add
	qperr_settle
	expect_records "$queues" failures owner=nvme_rdma cause=device_reset
	expect_records 2 failures owner=qperr_ulp cause=device_reset
	expect_log_count $((queues + 2)) "rdma_qperr: $DEV_A/1 qp * failed: *reset or removed*"
	tool -j incidents
	expect_answer 'map(.verdict + " " + .confidence) | join(", ")' 'device_reset certain'
	put "$SCRATCH/config" "directory=$SCRATCH/dumps"
	PATH=/nonexistent tool collect --config "$SCRATCH/config"
	expect compgen -G "$SCRATCH/dumps/*.tar.gz" >/dev/null
}

owners_go_last() {
	start_afresh
	ulp_connect 2 2
	must remove_and_add
	qperr_settle
	expect_records 2 failures owner=qperr_ulp cause=device_reset
	expect_records 2 failures
}

no_working_connection() {
	start_afresh
	ulp_connect 1 1
	expect ulp move ERR
	expect ulp create 1 1
	must remove_and_add
	expect_silence
	expect records_find "$DEV_A/records" owner=qperr_ulp state=ERR status=closed
}

host_shuts_down() {
	start_afresh
	ulp_connect 1 1
	must ulp shutdown 1
	defer ulp shutdown 0
	expect ulp event $DEVICE_FATAL
	expect_device_events "$DEV_A" device_fatal
	expect device_remove "$DEV_A"
	must ulp shutdown 0
	expect_silence
}

tool_prepare
qperr_load
fabric_up rxe
ulp_load
nvme_target_up
check "a removal under working connections is one incident, with lines and a dump" is_one_incident
check "also if the recorder is told first" owners_go_last
check "with no working connection it is silent" no_working_connection
check "so is a shutdown" scoped host_shuts_down
