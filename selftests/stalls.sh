#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# QPs that have work and make no progress, on rxe, siw and the mlx5 model.
# deps: mlx5

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/mlx5_model.sh
source "$SELFTESTS/lib/mlx5_model.sh"
# shellcheck source=selftests/lib/mlx5_users.sh
source "$SELFTESTS/lib/mlx5_users.sh"

STALL_AFTER=3

# expect_stall PID OWNER
expect_stall() {
	wait_for 120 records_find stalls pid="$1" || return
	diag "$HEADLINE"
	expect_key status live
	expect_key owner "$2"
	expect_key stalled_at
	expect_no_key stall_ended_at
	wait_for 30 log_find "rdma_qperr: $DEV_A/1 qp ${REC[qpn]} stalled: $2 pid $1:*"
	expect_records 1 stalls pid="$1"
}

has_ended() {
	records_find stalls pid="$1" && [[ ${REC[stall_ended_at]-} ]]
}

# expect_end PID
expect_end() {
	wait_for 120 has_ended "$1" || return
	expect_key status live
	expect_events stalled stall_ended
}

# Time itself is under test: twice as long as it takes to call a stall.
expect_no_new_stall() {
	local before

	before=$(<"$STATS/last_stall_id")
	pause $((2 * STALL_AFTER))
	expect file_is "$STATS/last_stall_id" "$before"
}

# receiver_is_stopped ARGUMENT...: its own QP is idle meanwhile, and so is not stalled.
receiver_is_stopped() {
	perftest_start ib_send_bw --run_infinitely -s 4096 -t 16 -r 16 "$@" || return
	defer kill -KILL "$SERVER_PID" "$CLIENT_PID"
	wait_for 120 file_is "$SCRATCH/client.log" '*remote address*' || return
	expect_no_new_stall
	kill -STOP "$SERVER_PID"
	expect_stall "$CLIENT_PID" ib_send_bw || return
	kill -CONT "$SERVER_PID"
	expect_end "$CLIENT_PID"
	expect_records 0 stalls pid="$SERVER_PID"
	expect_records 0 failures pid="$CLIENT_PID"
}

# siw has no retries that run out, so a cut link is a stall. Its idle peer has none.
link_is_cut_under_siw() {
	fault_start "${CONNECTED[@]}" exchange=64 pause=connected write=4096 pause=posted
	fault_paused connected || return
	expect_no_new_stall
	link_cut
	defer link_restore
	fault_resume
	expect_stall "$FAULT_PID" fault || return
	link_restore
	expect_end "$FAULT_PID"
	fault_resume
	fault_finish
	qperr_settle
	expect_records 1 stalls pid="$FAULT_PID" status=closed
}

slow_and_idle_qps_do_not_stall() {
	job_start -p "$DEV_B" -i 2 -g 1000 traffic || return
	expect_no_new_stall
	job_go && job_finish
}

# adapter_makes_no_progress ARGUMENT...: as in a pause storm.
adapter_makes_no_progress() {
	job_start -p "$DEV_B" -i 1 -l "$@" none && job_wait 'done' || return
	model_for_now stall
	job_post
	expect_stall "$JOB_PID" mlx5_fault || return
	expect_key qpn "$JOB_QPN"
	expect_key peer_qpn "$JOB_PEER_QPN"
	job_kill
	qperr_settle
	expect_records 1 stalls pid="$JOB_PID" status=closed
	expect_key stall_ended_at
}

on_rxe() {
	fabric_up rxe
	check "rxe: a receiver is stopped" scoped receiver_is_stopped -x 1
}

on_siw() {
	fabric_up siw
	check "siw: the link is cut" scoped link_is_cut_under_siw
}

on_mlx5() {
	local obstacle

	! obstacle=$(model_obstacle) || { skip mlx5 "$obstacle" && return; }
	model_up adapters=2
	companion_load
	check "mlx5: a slow QP and an idle one do not stall" slow_and_idle_qps_do_not_stall
	check "mlx5: a receiver is stopped" scoped receiver_is_stopped
	check "mlx5: a DEVX QP makes no progress" scoped adapter_makes_no_progress -k devx
}

qperr_load stall_after=$STALL_AFTER
scoped on_rxe
scoped on_siw
scoped on_mlx5
