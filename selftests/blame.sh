#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: blame.sh [perftest|mpi]
# Real jobs crash, are killed, stop, end and are cancelled, and "blame" names the right rank or none.
# long: Open MPI starts five times
# deps: jobs

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

JOB=4711 LOG=$SCRATCH/job.out DUMP=$SCRATCH/dump.tar.gz PIDS=() LAUNCHER=''

has_ended() {
	! kill -0 "$1" 2>/dev/null
}

end_ranks() {
	kill -KILL "${PIDS[@]}" 2>/dev/null || true
}

# perftest_rank RANK ARGUMENT...
perftest_rank() {
	SLURM_JOB_ID=$JOB SLURM_PROCID=$1 exec stdbuf -oL ib_send_bw -F -s 4096 -t 16 -r 512 "${@:2}" \
		>>"$LOG" 2>&1
}

is_listening() {
	[[ $(ss -Hltn sport = 18515) ]]
}

# Rank 1 receives.
start_perftest() {
	local length=(--run_infinitely -D 1)

	[[ $1 != ends ]] || length=(-n 200)
	spawn perftest_rank 1 -d "$DEV_B" "${length[@]}"
	PIDS[1]=$SPAWNED
	wait_for 120 is_listening || return
	spawn perftest_rank 0 -d "$DEV_A" "${length[@]}" "$ADDR_B"
	PIDS[0]=$SPAWNED
	wait_for 120 grep -qE '^ *4096 ' "$LOG"
}

mpirun_ring() {
	local rank=(-x "UCX_TLS=rc_verbs,ud_verbs,self" -x UCX_UD_VERBS_ETH_DGID_CHECK=n -n 1)

	HOME=$SCRATCH TMPDIR=$SCRATCH exec mpirun --allow-run-as-root --oversubscribe --bind-to none \
		--mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any --mca btl self \
		--mca plm_rsh_agent false --mca mpi_yield_when_idle 1 \
		"${rank[@]}" -x "UCX_NET_DEVICES=$DEV_A:1" "$SCRATCH/ring" : \
		"${rank[@]}" -x "UCX_NET_DEVICES=$DEV_B:1" "$SCRATCH/ring" : \
		"${rank[@]}" -x "UCX_NET_DEVICES=$DEV_A:1" "$SCRATCH/ring" >>"$LOG" 2>&1
}

start_mpi() {
	local rank

	spawn mpirun_ring
	LAUNCHER=$SPAWNED
	for rank in 0 1 2; do
		wait_for 240 grep -q "rank $rank is pid" "$LOG" || { diag "$(<"$LOG")" && return 1; }
		PIDS[rank]=$(sed -n "s/^rank $rank is pid //p" "$LOG")
	done
	[[ $1 != ends ]] || kill -USR1 "${PIDS[0]}"
}

# await_end PID...: and the launcher's. Without one, rxe lets a dead rank's peer retry for ever.
await_end() {
	local pid

	for pid in "$@" $LAUNCHER; do
		wait_for 180 has_ended "$pid" || return
	done
}

crashes() {
	if [[ $LAUNCHER ]]; then
		kill -USR2 "${PIDS[1]}"
	else
		kill -SEGV "${PIDS[1]}"
	fi
	await_end "${PIDS[1]}"
}

is_killed() {
	kill -KILL "${PIDS[1]}"
	await_end "${PIDS[1]}"
}

stops() {
	kill -STOP "${PIDS[1]}"
	wait_for 60 grep -q '^State:.*stopped' "/proc/${PIDS[1]}/status"
}

ends() {
	await_end "${PIDS[@]}"
}

is_cancelled() {
	if [[ $LAUNCHER ]]; then
		kill -TERM "$LAUNCHER"
	else
		kill -TERM "${PIDS[@]}"
	fi
	await_end "${PIDS[@]}"
}

# expect_rank RANK COMMAND INPUT...: RANK may be empty, for nobody.
expect_rank() {
	tool -j "${@:2}" || return
	if [[ $1 ]]; then
		expect_answer '.suspects | map([.kind, .rank, .pid] | join(" ")) | join(",")' \
			"process $1 ${PIDS[$1]}"
		expect_answer .advice 'Drain nothing*'
	else
		expect_answer .suspects '\[\]'
	fi
}

# job PROGRAM FATE [RANK]
job() {
	PIDS=() LAUNCHER=''
	: >"$LOG"
	qperr_reload
	"start_$1" "$2" || return
	defer end_ranks
	"$2" && tool dump -o "$DUMP" || return
	[[ -z ${RESULTS-} ]] || { cp "$DUMP" "$RESULTS/$1-$2.tar.gz" && cp "$LOG" "$RESULTS/$1-$2.log"; }
	tool blame "$DUMP" "$LOG" && diag "$ANSWER"
	expect_rank "${3-}" blame "$DUMP"
	expect_rank "${3-}" blame "$LOG" "$DUMP"
	expect_rank "${3-}" merge "$DUMP"
}

require_command ib_send_bw mpirun mpicc
tool_prepare
fabric_up rxe
qperr_load
ulimit -c 0
must mpicc -o "$SCRATCH/ring" "$SELFTESTS/programs/mpi_ring/ring.c"
for program in ${1:-perftest mpi}; do
	check "$program: a rank that is killed is blamed" scoped job "$program" is_killed 1
	check "$program: a rank that stops is blamed" scoped job "$program" stops 1
	check "$program: a job that ends is blamed on nobody" scoped job "$program" ends
	check "$program: a cancelled job is blamed on nobody" scoped job "$program" is_cancelled
	check "$program: a rank that crashes is blamed" scoped job "$program" crashes 1
done
