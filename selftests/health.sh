#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# rdma-qperr health, through real faults of a port and of a job.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

CONFIG=$SCRATCH/config DEVICE_FATAL=8

# A starved guest can miss the time limit that a port has for its answer.
ports_answer() {
	ANSWER=$("$TOOL" health --config "$CONFIG"; echo "$?")
	[[ $ANSWER != *'does not answer'* ]]
}

# expect_health STATUS GLOB
expect_health() {
	qperr_settle
	wait_for 60 ports_answer
	expect_match "the line and the status" "$ANSWER" "$2"$'\n'"$1"
}

metrics_know_the_health() {
	tool metrics && [[ $ANSWER == *rdma_qperr_healthy* ]]
}

# port_becomes DEVICE STATE
port_becomes() {
	wait_for 20 file_is "/sys/class/infiniband/$1/ports/1/state" "*$2"
}

# Side A loses its carrier, and gets it back.
lose_carrier() {
	port_down "$NETDEV_B" && port_becomes "$DEV_A" DOWN
}

regain_carrier() {
	port_up && port_becomes "$DEV_A" ACTIVE
}

unused_port_is_no_fault() {
	spare_netdev_up
	must device_add rxe_c rxe qperr_c
	expect_health 0 'fit: 3 active*'
	port_down qperr_c && port_becomes rxe_c DOWN
	expect_health 0 'fit: 2 active*'
}

jobs_failures_are_no_fault() {
	fault_run "${CONNECTED[@]}" client.exchange=64 client.bad_rkey=8 client.sign
	ulp_fail 2
	must ulp destroy
	expect_health 0 'fit: *'
}

stopped_job_is_a_metric_and_no_fault() {
	fault_start "${CONNECTED[@]}" client.exchange=64 pause
	fault_paused && kill -STOP "$FAULT_PID" || return
	wait_for 20 file_is "/proc/$FAULT_PID/status" '*T (stopped)*'
	wait_for 60 metrics_know_the_health
	expect_match "the metrics" "$ANSWER" $'*\nrdma_qperr_healthy 1\n*\nrdma_qperr_frozen_qps 2*'
	kill -CONT "$FAULT_PID" && fault_resume && fault_finish
}

port_is_down_held_and_well() {
	echo "ignore_ports = $DEV_B" >"$CONFIG"
	lose_carrier
	expect_health 1 "unfit: $DEV_A/1 is down"
	regain_carrier
	expect_health 1 "unfit: $DEV_A/1 was down, held *"
	echo 'health_hold = 0' >>"$CONFIG"
	expect_health 0 'fit: *'
}

port_flaps() {
	lose_carrier && regain_carrier && lose_carrier && regain_carrier
	expect_health 1 "unfit: $DEV_A/1 flaps, down 3 times*"
}

start_afresh() {
	qperr_reload
	rm -rf "${TOOL_RUN:?}"/*
	echo 'health_hold = 0' >"$CONFIG"
}

# Side B's interface has been down.
management_qp_is_in_err() {
	[[ $(rdma resource show qp link "$DEV_B/1" lqpn 1) == *'state ERR'* ]] ||
		{ skip_case "this rxe leaves its management QP alone" && return; }
	start_afresh
	expect_health 1 "unfit: $DEV_B/1 has its management QP in ERR"
	device_remove "$DEV_B" && must device_add "$DEV_B" rxe "$NETDEV_B"
	expect_health 0 'fit: *'
}

adapter_fails_and_recovers() {
	start_afresh
	ulp_connect 1 1
	expect ulp event $DEVICE_FATAL
	expect_health 1 "unfit: $DEV_A has failed"
	device_remove "$DEV_A" && must device_add "$DEV_A" rxe "$NETDEV_A"
	expect_health 0 'fit: *'
}

tool_prepare
: >"$CONFIG"
fabric_up rxe
qperr_load
ulp_load
check "an unused port is no fault" scoped unused_port_is_no_fault
check "nor is a job's bug, nor being a victim" jobs_failures_are_no_fault
check "nor is a stopped job, which the metrics show" stopped_job_is_a_metric_and_no_fault
check "a port in use is down, is held, and is well" port_is_down_held_and_well
check "a port flaps" port_flaps
check "a management QP in ERR" management_qp_is_in_err
check "an adapter fails, and recovers" adapter_fails_and_recovers
