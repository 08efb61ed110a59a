#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A process's job, rank and pod, and its death.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

GROUPS_ROOT=$SCRATCH/cgroup POD=0a0b0c0d-1111-2222-3333-444444444444
printf -v CONTAINER '%064d' 7

rank_start() {
	fault_start bare client.exchange=64 pause && fault_paused
}

# rank_gets SIGNAL: returns once its QPs have gone.
rank_gets() {
	kill "-$1" "$FAULT_PID"
	wait "$FAULT_PID" 2>/dev/null
	wait_for 30 records_reach 2 crashes pid="$FAULT_PID" && qperr_settle
}

# cgroup_enter PATH MOUNT_ARGUMENT...: this shell, until the end of the scope.
cgroup_enter() {
	must mkdir "$GROUPS_ROOT"
	defer rmdir "$GROUPS_ROOT"
	must mount "${@:2}" none "$GROUPS_ROOT"
	defer umount "$GROUPS_ROOT"
	must mkdir -p "$GROUPS_ROOT/$1"
	defer eval "(cd $GROUPS_ROOT && rmdir -p $1)"
	must put "$GROUPS_ROOT/$1/cgroup.procs" $$
	defer put "$GROUPS_ROOT/cgroup.procs" $$
}

only_named_variables_are_kept() {
	local padding

	printf -v padding '%040000d' 0
	A_PADDING=$padding SLURM_PROCID=0 RANK=13 LOCAL_RANK=5 TORCHELASTIC_RUN_ID=none \
		SLURM_JOB_ID=4711 A_TOKEN=hunter2 rank_start && rank_gets TERM || return
	expect_key job 4711
	expect_key rank 13
	expect_not grep -rq hunter2 "$DEBUGFS"
	RANK='1 2' PMI_RANK=4 PBS_JOBID=$'a\nb' rank_start && rank_gets HUP || return
	expect_key rank 4
	expect_no_key job
}

cancelled_jobs_are_silent() {
	expect_silence
	expect_log_count 0 'rdma_qperr: *crashed*'
	tool -j incidents && expect_answer length 0
}

cgroup_v1_outranks_the_environment() {
	if ! grep -q ^freezer /proc/cgroups; then
		skip_case "this kernel has no freezer controller"
		return
	fi
	cgroup_enter slurm/uid_0/job_88/step_0/task_5 -t cgroup -o freezer
	SLURM_JOB_ID=1 rank_start && rank_gets KILL || return
	expect_key cgroup /slurm/uid_0/job_88/step_0/task_5
	expect_key job 88
	expect_key rank 5
}

pod_crashes() {
	cgroup_enter "kubepods/burstable/pod$POD/$CONTAINER" -t cgroup2
	OMPI_COMM_WORLD_RANK=2 PMIX_NAMESPACE=mpirun-a-9@1 rank_start && rank_gets SEGV || return
	expect_key container 000000000000
	expect_key signalled_at
	expect_log_count 1 "rdma_qperr: * crashed: fault pid $FAULT_PID: signal 11*"
	tool -j incidents &&
		expect_answer 'map([.kind, .job, .rank, .pod] | join(" ")) | join(",")' \
			"crash mpirun-a-9@1 2 $POD"
}

oom_kill_is_a_crash() {
	rank_start || return
	put "/proc/$FAULT_PID/oom_score_adj" 1000
	# The OOM killer's own report has a call trace, which is no fault of the kernel's here.
	kernel_log_update
	put /proc/sysrq-trigger f
	wait "$FAULT_PID" 2>/dev/null
	(read_kmsg >/dev/null)
	wait_for 30 records_find crashes pid="$FAULT_PID" oom_killed=yes || return
	tool -j incidents pid "$FAULT_PID" && expect_answer '.[0].headline' '*memory ran out*'
}

stopped_owner_is_an_incident() {
	rank_start || return
	kill -STOP "$FAULT_PID"
	wait_for 30 file_is "/proc/$FAULT_PID/stat" '* T *'
	tool -j incidents pid "$FAULT_PID" && expect_answer 'map(.verdict) | join(",")' process_stopped
	kill -CONT "$FAULT_PID"
	tool -j incidents pid "$FAULT_PID" && expect_answer length 0
}

tool_prepare
fabric_up rxe
qperr_load
check "only the named variables are kept" scoped only_named_variables_are_kept
check "cgroup v1 outranks the environment" scoped cgroup_v1_outranks_the_environment
check "cancelled jobs are silent" cancelled_jobs_are_silent
check "a pod's rank crashes" scoped pod_crashes
check "an OOM kill is a crash" scoped oom_kill_is_a_crash
check "a stopped owner is an incident while it lasts" scoped stopped_owner_is_an_incident
