#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# rdma-qperr on the live module.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

without_debugfs() {
	# shellcheck disable=SC2016 # for the inner shell
	unshare --mount sh -c 'umount -l /sys/kernel/debug && exec "$@"' sh "$@"
}

as_nobody() {
	cp "$TOOL" "$SCRATCH/tool" && setpriv --reuid 65534 "$SCRATCH/tool" "$@"
}

three_problems_have_three_fixes() {
	tool_refuses '*not loaded*modprobe rdma_qperr*' "$TOOL" list
	qperr_load
	tool_refuses '*not mounted*mount -t debugfs*' without_debugfs "$TOOL" list
	tool_refuses '*not permitted*sudo*' as_nobody list
	tool -j list && expect_equal "an empty list" "$ANSWER" '[]'
}

# As on hardware, the recorder has not seen this QP fail.
scan_finds_a_hung_qp() {
	qperr_unload
	ulp_fail 1
	qperr_load
	if ! grep -q rdma_restrack_begin_del /proc/kallsyms; then
		tool_refuses '*--force*' "$TOOL" scan
	fi
	tool -j scan --force
	expect_answer 'map([.ifname, .lqpn, .owner] | join(" "))[]' "$DEV_A $ULP_QPN qperr_ulp"
	ulp_fail 1
	tool -j scan && expect_answer length 0
	expect ulp destroy
}

scan_needs_no_force() {
	fault_start "${CONNECTED[@]}" client.exchange=64 pause
	fault_paused || return
	tool scan && expect_match "the text" "$ANSWER" '*no QP in ERR among the 2 *'
	fault_resume && fault_finish
}

watcher_is_waiting() {
	file_is "/proc/$SPAWNED/stack" '*poll*' && [[ $(readlink "/proc/$SPAWNED/fd/"*) == *last_id* ]]
}

watch_follows_failures() {
	spawn "$TOOL" -j watch --count 1 cause cm_rejected >"$SCRATCH/watched"
	wait_for 30 watcher_is_waiting
	ulp_fail 1
	nvme_connect_refused 4499
	wait_for 30 file_is "$SCRATCH/watched" '{*}' && expect wait "$SPAWNED"
	ANSWER=$(<"$SCRATCH/watched")
	expect_answer '[.owner, .verdict]' '\["nvme_rdma","no_listener"\]'
}

nvme_has_its_controller() {
	qperr_reload
	nvme_connect keep_alive_tmo=0
	nvme_cut_link
	wait_for 30 records_find failures owner=nvme_rdma queue=1 || return
	tool -j list owner nvme_rdma cause owner_recovery
	expect_answer "map(select(.queue == 1))[] | [.id, .ifname, .lqpn, .peer] | join(\" \")" \
		"${REC[id]} $DEV_A ${REC[qpn]} $ADDR_B"
	tool show "$DEV_A/${REC[qpn]}"
	expect_match report "$ANSWER" "*nvme_controller $NVME_CTRL, nvme_subsystem $NVME_NQN*"
	expect_match report "$ANSWER" "*interface $NETDEV_A,*Timeline*modify ERR*"
	tool -j incidents owner nvme_rdma
	expect_answer 'map([.qps, .controllers[]] | join(" "))[]' "2 $NVME_CTRL"
	nvme_restore_link
}

nfs_has_its_mount() {
	nfs_server_up
	nfs_mount
	wait_for 30 qps_find "$DEV_A" rpcrdma || return
	tool -j show "$DEV_A/${QPNS[0]}"
	expect_answer '[.status, .record.nfs_mount] | join(" ")' "live $NFS_MOUNT"
}

# start_with_pid PID COMMAND...
start_with_pid() {
	put /proc/sys/kernel/ns_last_pid $(($1 - 1)) && spawn "${@:2}"
	((SPAWNED == $1)) || { stop_process "$SPAWNED" && false; }
}

reused_pid_is_not_believed() {
	fault_start create request answered pause=$'\e[31m'
	fault_paused || return
	tool -j show "$DEV_A/${SAW[client.qpn]}"
	expect_answer .record.cmdline '*/fault from=* pause=\\x1b\[31m'
	fault_resume
	fault_finish
	[[ -w /proc/sys/kernel/ns_last_pid ]] || { skip_case "pids cannot be chosen" && return; }
	wait_for 30 start_with_pid "$FAULT_PID" sleep 600
	tool -j show "$DEV_A/${SAW[client.qpn]}"
	expect_answer '[.record.process, .record.cmdline]' '\["exited",null\]'
}

doctor_sees_the_gaps() {
	echo "directory = $NFS_MOUNT/dumps" >"$SCRATCH/config"
	ANSWER=$("$TOOL" -j doctor --config "$SCRATCH/config")
	expect_answer 'map(select(.check == "module" or .check == "hooks") | .status)' '\["ok","ok"\]'
	expect_answer '.[] | select(.check == "storage") | .detail' '*network filesystem over RDMA*'
	expect_answer '.[] | select(.check == "baseline") | .status' warning
}

metrics_count_the_failures() {
	tool metrics -o "$SCRATCH/qperr.prom"
	expect file_is "$SCRATCH/qperr.prom" \
		"*rdma_qperr_failures_total{device=\"$DEV_A\"} $(<"$COUNTERS/$DEV_A/failed")"$'\n*'
	expect_equal "the mode" "$(stat -c %a "$SCRATCH/qperr.prom")" 644
}

counters_rise_across_a_failure() {
	tool baseline
	ulp_fail 2
	tool -j show "$DEV_A/$ULP_QPN"
	expect_answer .record.counter_rises '*retry_exceeded_err +2*'
}

tool_prepare
fabric_up rxe
ulp_load
nvme_target_up
check "not loaded, not mounted and not permitted" three_problems_have_three_fixes
check "scan" scan_finds_a_hung_qp
check "a scan of working QPs needs no force" scan_needs_no_force
check "watch" watch_follows_failures
check "an NVMe failure names its controller" scoped nvme_has_its_controller
check "an NFS QP names its mount" nfs_has_its_mount
check "a process's command line, unless its pid was reused" scoped reused_pid_is_not_believed
check "doctor" doctor_sees_the_gaps
check "metrics" metrics_count_the_failures
check "the counters' rise across a failure" counters_rise_across_a_failure
