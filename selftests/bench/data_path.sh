#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What polls, reads and connections cost with no module, with ours, and with bpftrace.
# timeout: 14400
# deps: bench

# shellcheck source=selftests/bench/lib.sh
source "${0%/*}/lib.sh"

READS=2000 LIVES=200 WRITES=4000 SAMPLES=5 SIZES=(100 1000 10000)
declare -A FIGURE=()
NAMES=()

# note NAME VALUE
note() {
	[[ $RIVAL != none ]] || NAMES+=("$1")
	FIGURE[$RIVAL:$1]=$2
}

measure_polls() {
	local qps

	for qps in "${SIZES[@]}"; do
		ulp_connect "$qps" 1 cq_depth=2048
		settle_if_loaded
		expect ulp time_poll 0 && note "empty poll, $qps QPs" "$ULP_REPLY"
		expect ulp time_poll 8 && note "poll of 8 completions, $qps QPs" "$ULP_REPLY"
	done
}

# measure_flushes QPS PER_QP
measure_flushes() {
	ulp_connect "$1" 0 cq_depth=$(($1 * $2 + 16))
	expect ulp post receive "$2"
	expect ulp move ERR
	# The flushes come from a worker.
	pause 1
	expect ulp time_drain $(($1 * $2)) && note "flushed completion, $1 QPs with $2 each" $((ULP_REPLY / $1 / $2))
	expect ulp destroy
}

read_many() {
	local pass

	for ((pass = 0; pass < READS / 1000; pass++)); do
		nvme_read_once 1000 || return
	done
}

# live_and_die COUNT
live_and_die() {
	fault_run quiet listen repeat="$1" "${CONNECTED[@]:1}" client.disconnect server.disconnected \
		server.disconnect client.disconnected {client,server}.destroy
}

# write_many COUNT
write_many() {
	fault_run quiet "${CONNECTED[@]}" repeat=$(($1 / 4)) client.exchange=64
}

# note_median NAME COMMAND...: of the $COST that it sets. Timers and softirqs make those noisy.
note_median() {
	local costs=()

	# The first run pays for caches and tables that the others find ready.
	"${@:2}"
	while ((${#costs[@]} < SAMPLES)); do
		"${@:2}"
		costs+=("$COST")
	done
	mapfile -t costs < <(printf '%s\n' "${costs[@]}" | sort -n)
	diag "$RIVAL, $1: ${costs[*]}"
	note "$1" "${costs[SAMPLES / 2]}"
}

# per_unit COUNT COMMAND: the difference of two runs leaves out what starting costs.
per_unit() {
	local shorter

	pause 3
	cost_of "$2" $(($1 / 4))
	shorter=$COST
	pause 3
	cost_of "$2" $(($1 / 4 + $1))
	COST=$(((COST - shorter) / $1))
}

per_read() {
	nvme_connect keep_alive_tmo=0
	expect read_many
	cost_of read_many
	COST=$((COST / READS))
	nvme_disconnect
}

measure_all() {
	RIVAL=$1
	measure_polls
	measure_flushes 100 15
	measure_flushes 1000 15
	measure_flushes 10000 3
	measure_flushes 10000 1
	note_median "4 KiB NVMe read" per_read
	[[ $RIVAL != none ]] || count_polls
	note_median "a connection's life, both ends" per_unit $LIVES live_and_die
	note_median "a process's write and poll, rxe" per_unit $WRITES write_many
}

count_polls() {
	nvme_connect keep_alive_tmo=0
	must put "$TRACING/kprobe_events" 'p:polls rxe_poll_cq'
	must put "$TRACING/events/kprobes/polls/enable" 1
	read_many
	must put "$TRACING/events/kprobes/polls/enable" 0
	read -r _ POLLS _ <"$TRACING/kprobe_profile"
	: >"$TRACING/kprobe_events"
	nvme_disconnect
}

measure_ours() {
	must insmod "$QPERR_KO"
	measure_all ours
	diag "queries for each healthy QP: $(<"$COUNTERS/$DEV_B/queries") for $(<"$COUNTERS/$DEV_B/closed")"
	wait_for 30 file_is /sys/module/rdma_qperr/hooks/rxe_cq_post 'standby*'
	diag "armed probes: $(awk '!/DISABLED/ { sub(/\+.*/, "", $3); print $3 }' /sys/kernel/debug/kprobes/list | sort -u | xargs)"
	expect_not grep -E 'post|poll|complete' <(grep -v DISABLED /sys/kernel/debug/kprobes/list)
	qperr_unload
}

measure_bpftrace() {
	local rival

	# Debian splits its headers in two.
	spawn env BPFTRACE_KERNEL_SOURCE="$(echo "$RDMA_QPERR_KERNEL_DIR"/root/usr/src/*-common)" \
		BPFTRACE_KERNEL_BUILD="$RDMA_QPERR_KERNEL_DIR/headers" bpftrace "$SELFTESTS/bench/catch_errors.bt" >"$SCRATCH/caught" 2>&1
	rival=$SPAWNED
	wait_for 90 grep -q 'r  rxe_poll_cq' /sys/kernel/debug/kprobes/list || { diag "$(<"$SCRATCH/caught")" && return 1; }
	pause 5
	measure_all bpftrace
	ulp_fail 7
	kill -TERM "$rival" && wait "$rival"
	expect file_is "$SCRATCH/caught" '*@errors\[12\]: 7*'
}

measure_siw() {
	device_remove "$DEV_A" && device_remove "$DEV_B"
	require_module siw
	must device_add siw_a siw "$NETDEV_A"
	must device_add siw_b siw "$NETDEV_B"
	RIVAL=none note_median "a process's write and poll, siw" per_unit $WRITES write_many
	must insmod "$QPERR_KO"
	RIVAL=ours note_median "a process's write and poll, siw" per_unit $WRITES write_many
}

print_figures() {
	local name none

	row INSTRUCTIONS 'NO MODULE' 'OURS ADDS' 'BPFTRACE'
	for name in "${NAMES[@]}"; do
		none=${FIGURE[none:$name]}
		row "$name" "$none" $((${FIGURE[ours:$name]-$none} - none)) $((${FIGURE[bpftrace:$name]-$none} - none))
	done
	row "polls in 100 NVMe reads" $((POLLS * 100 / READS))
}

require_command bpftrace
bench_prepare
nvme_target_up
check "no module" measure_all none
check "our module" measure_ours
check "bpftrace" measure_bpftrace
check "siw" measure_siw
print_figures
