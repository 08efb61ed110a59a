#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The adapter model itself, by what stock programs and mlx5_fault see. No recorder is loaded.
# deps: mlx5

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/mlx5_model.sh
source "$SELFTESTS/lib/mlx5_model.sh"
# shellcheck source=selftests/lib/mlx5_users.sh
source "$SELFTESTS/lib/mlx5_users.sh"

plays_pingpong() {
	pingpong_start "$@" --events --iters 20 && programs_finish
}

# job_sees GLOB[,GLOB]... ARGUMENT...
job_sees() {
	local lines line

	IFS=, read -ra lines <<<"$1"
	job_run -p "$DEV_B" "${@:2}" || return
	for line in "${lines[@]}"; do
		job_wait "$line"
	done
}

# fails_and_is_reused KIND TYPE STATUS
fails_and_is_reused() {
	job_start -p "$DEV_B" -k "$1" -i 1 -l -a -e error retry && job_wait 'done' || return
	job_wait "error $JOB_QPN * status $3 vendor 0x81"
	expect_model_qp "$JOB_QPN" type="$2" state=ERR syndrome=0x15 vendor=0x81
	expect_model_qp "$JOB_IDLE_QPN" state=RTS posted=0
	job_go && job_wait reused || return
	job_post && job_wait completed
	expect_model_qp "$JOB_QPN" state=RTS syndrome=0x00 acked=1
	job_go && job_finish
	expect_not job_said error 2
	expect_not model_qp "$JOB_QPN"
}

# The driver keeps what it read for ten milliseconds.
read_error_counter() {
	pause 0.02
	echo "$(<"/sys/class/infiniband/$DEV_A/ports/1/hw_counters/req_cqe_error")"
}

# counter_rises_by COUNT ARGUMENT...
counter_rises_by() {
	local before

	before=$(read_error_counter)
	job_run "${@:2}" lkey
	expect_equal "the rise" $(($(read_error_counter) - before)) "$1"
}

# order_ends_traffic GLOB ORDER...: QPN in the order stands for the requester.
order_ends_traffic() {
	local order=("${@:2}")

	job_start -p "$DEV_B" traffic || return
	model_for_now "${order[@]/QPN/$JOB_QPN}"
	job_finish && job_wait "$1"
}

stalls_until_mended() {
	job_start -l none && job_wait 'done' || return
	model_for_now stall "$JOB_QPN"
	job_post && job_wait posted
	# Longer than its retries would take.
	pause 1
	expect_model_qp "$JOB_QPN" state=RTS posted=2 done=1
	expect model mend
	job_wait completed
	expect_not job_said error
	job_kill
	expect_not model_qp "$JOB_QPN"
}

traffic_is_steady() {
	job_start -g 100 -e keys-first traffic || return
	wait_for 60 not model_qp_is "$JOB_QPN" done=1
	job_go && job_finish
	expect_not job_said error
}

events_come_in_a_burst() {
	job_start -o -n 64 -l -e exit none && job_wait 'done' || return
	expect model fatal
	job_wait 'event * local work queue catastrophic error' 64
	job_go && job_finish
}

commands_are_delayed_and_counted() {
	model_mark
	model_for_now hang
	spawn job_run -o none
	wait_for 60 model_count_reaches waiting 1
	expect_commands CREATE_QP -eq 0
	expect model resume
	expect wait "$SPAWNED"
	expect_commands CREATE_QP -eq 1
	expect model fail CREATE_QP 1
	expect_not "$JOB" none 2>/dev/null
}

firmware_recovers() {
	job_start -p "$DEV_B" traffic || return
	model_crash
	job_wait 'event * local catastrophic error'
	job_finish
	job_run -p "$DEV_B" none
}

comes_back() {
	model_remove && expect_not model_is_active && model_plug && model_reload_driver && job_run none
}

model_up adapters=2
check "RC" plays_pingpong rc --chk
check "UD" plays_pingpong ud
check "an SRQ" plays_pingpong srq --num-qp 2
check "no receive" job_sees 'error * status 13 vendor 0x87' rnr
check "a bad rkey" job_sees 'error * status 10 vendor 0x88,event * access violation' rkey
check "a bad lkey" job_sees 'error * status 4 vendor 0x52' lkey
check "a small receive" job_sees 'error * status 1 vendor 0xd7,error * status 9' length
check "no rights" job_sees 'error * status 9,event * invalid request' rights
check "an overrun" job_sees 'event * CQ error' overrun
check "a killed peer" job_sees 'error * status 12' killed
check "the last WQE" job_sees 'event * last WQE' -s range
check "an XRC initiator runs out of retries" job_sees 'error * status 12' -k xrc retry
check "a verbs QP fails and is reused" fails_and_is_reused verbs RC 12
check "a DEVX QP fails and is reused" fails_and_is_reused devx RC 21
check "a verbs QP that DEVX moves fails and is reused" fails_and_is_reused mixed RC 12
check "a DC initiator fails and is reused" fails_and_is_reused dc DCI 12
check "a DEVX DC initiator fails and is reused" fails_and_is_reused devx-dc DCI 21
check "a DEVX QP with a counter set is counted" counter_rises_by 1 -k devx -c
check "a DEVX QP without one is not" counter_rises_by 0 -k devx
check "a cut link" scoped order_ends_traffic 'error * status 12' cut
check "a port goes down" scoped order_ends_traffic 'event * port error' down
check "a fatal QP" scoped order_ends_traffic 'event * catastrophic' fatal QPN
check "a stall" scoped stalls_until_mended
check "slow traffic" traffic_is_steady
check "a burst of events" events_come_in_a_burst
check "commands wait, fail and are counted" scoped commands_are_delayed_and_counted
check "the firmware dies" firmware_recovers
check "the device and its driver come back" comes_back
check "every command is modelled and answered" expect_log_count 0 '*@(not modelled|after timeout)*'
