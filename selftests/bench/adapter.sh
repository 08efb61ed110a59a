#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What sweeps find how soon, and what they cost an adapter. On the mlx5 model.
# timeout: 14400

# shellcheck source=selftests/bench/lib.sh
source "${0%/*}/lib.sh"
# shellcheck source=selftests/lib/mlx5_model.sh
source "$SELFTESTS/lib/mlx5_model.sh"

LIVE_QPS=4096 COMMAND_US=100

microseconds() {
	local seconds=${1%.*} fraction=${1#*.}000000

	echo $((seconds * 1000000 + 10#${fraction:0:6}))
}

count_ours() {
	local queries

	model_count QUERY_QP
	queries=$MODEL_COUNT
	model_count QUERY_Q_COUNTER
	MODEL_COUNT=$((MODEL_COUNT + queries))
}

commands_take() {
	model_for_now delay_us QUERY_QP "$1"
	model delay_us QUERY_Q_COUNTER "$1"
}

# share_of_time NAME COMMAND_US SECONDS
share_of_time() {
	local before began

	count_ours
	before=$MODEL_COUNT began=${EPOCHREALTIME/./}
	pause "$3"
	count_ours
	row "$1" $(((MODEL_COUNT - before) * $2 * 1000 / (${EPOCHREALTIME/./} - began)))
}

# time_to_record NAME ARGUMENT...: the job is the newest, so a sweep comes to its QP last.
time_to_record() {
	local failed found offset

	job_start -o -w -l "${@:2}" lkey || return
	# The hunt after the last failure has ended.
	pause 5
	job_go && job_wait 'done' || return
	wait_for 120 records_find "$DEV_A/$JOB_QPN" syndrome=0x04 || return
	failed=$(microseconds "$(job_time error)")
	found=$(microseconds "${REC[found_mono]}")
	[[ $RECORD =~ \ ([-+])([0-9.]+)\ syndrome ]]
	offset=${BASH_REMATCH[1]}$(microseconds "${BASH_REMATCH[2]}")
	row "$1" $(((found + offset - failed) / 1000))
	job_kill
}

measure_delays() {
	commands_take $COMMAND_US
	for _ in 1 2 3; do
		time_to_record "ms from a failure to its record"
	done
	time_to_record "the same on an SRQ" -s
	time_to_record "the same for a DEVX QP with no counter set" -k devx
	row "ms for a round" "$(<"$COUNTERS/$DEV_A/round_ms")"
}

measure_idle_share() {
	local took

	for took in $COMMAND_US 10000 400000; do
		commands_take "$took"
		pause 5
		share_of_time "thousandths of the time, when a command takes $took us" "$took" 60
	done
}

measure_hunt_share() {
	job_start -o -w -l lkey || return
	commands_take 100000
	job_go
	share_of_time "thousandths of the minute after a failure, at 100 ms" 100000 60
	model_heal
	job_kill
}

# queries_for NAME ARGUMENT...: from the fault to the end.
queries_for() {
	local before

	job_start -o -w -e exit "${@:2}" || return
	model_count QUERY_QP
	before=$MODEL_COUNT
	job_go && job_finish
	qperr_settle
	model_count QUERY_QP
	row "$1" $((MODEL_COUNT - before))
}

exit_job() {
	job_go && job_finish
}

ms_of() {
	local began=${EPOCHREALTIME/./}

	"$@"
	COST=$(((${EPOCHREALTIME/./} - began) / 1000))
}

# delay_to NAME PREPARE END: what slow queries add to END.
delay_to() {
	local without

	eval "$2"
	ms_of eval "$3"
	without=$COST
	eval "$2"
	model_for_now delay QUERY_QP 400
	ms_of eval "$3"
	model_heal
	row "$1" $((COST - without))
}

measure_teardown() {
	queries_for "queries at the exit of 40 healthy QPs" -n 40 none
	queries_for "queries for 40 failed QPs" -n 40 lkey
	delay_to "ms added to an exit, 40 QPs, 400 ms a query" \
		'job_start -o -n 40 -w -e exit none' exit_job
	delay_to "the same for DEVX QPs with no counter set" \
		'job_start -o -n 40 -k devx -w -e exit none' exit_job
	delay_to "the same for a kernel ULP" 'ulp_connect 40 0' 'ulp destroy'
}

model_up
qperr_load
companion_load
ulp_load
check "teardowns" scoped measure_teardown
companion_reload
must job_start -o -i $((LIVE_QPS - 1)) -l none
check "from a failure to its record" scoped measure_delays
check "the adapter's time while nothing fails" scoped measure_idle_share
check "the adapter's time after a failure" scoped measure_hunt_share
