#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A process's connections fail in every way, on RoCE.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/fault_table.sh
source "$SELFTESTS/lib/fault_table.sh"

cut_link_is_recorded() {
	fault_start timeout=12 retry=2 bare pause client.write=64 client.sign
	fault_paused || return
	link_cut
	fault_resume
	fault_finish
	link_restore
	fault_record client || return
	expect_equal "the status that the program saw" "${SAW[client.wc]-}" 12
	expect_key cause wc_retry_exc_err
	expect_key timeout 12
	expect_key retry_cnt 2
	expect_key peer_qpn "${SAW[server.qpn]}"
	expect_key peer_gid "::ffff:$ADDR_B"
}

owner_outlives_the_process() {
	local groups=$SCRATCH/cgroup

	must mkdir "$groups"
	must mount -t cgroup2 none "$groups"
	defer umount "$groups"
	must mkdir "$groups/training job"
	defer rmdir "$groups/training job"
	# "a b\n"
	fault_start name=6120620a uid=4242 pause create request answered
	fault_paused || return
	expect put "$groups/training job/cgroup.procs" "$FAULT_PID"
	fault_resume
	fault_finish && fault_record client || return
	expect_key owner 'a\\x20b\\x0a'
	expect_key owner_type process
	expect_key uid 4242
	expect_key cgroup '/training job'
}

unresolved_address_is_in_the_events() {
	fault_run to=192.0.2.99 create || return
	expect test "${SAW[client.ADDR_ERROR]-}"
	expect_device_events "$DEV_A" \
		"cm_addr_error owner fault pid $FAULT_PID *peer 192.0.2.99:$FAULT_PORT reason *"
}

fabric_up rxe
qperr_load
check_fault_table
check "link cut" cut_link_is_recorded
check "name, uid and cgroup outlive the process" scoped owner_outlives_the_process
check "an address that does not resolve" unresolved_address_is_in_the_events
check "the completion probe is armed only for a process" probe_is_armed_on_demand rxe_cq_post
