#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Which disk and mount were out, for how long, and why an NVMe target refused.
# deps: scorecard

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

DATA=$SCRATCH/data

is_refused_with() {
	qperr_reload
	! nvme_try_connect "${@:3}" 2>/dev/null || fail "it connected" || return
	expect_failure "$DEV_A" nvme_rdma client login_refused
	expect_key nvme_status "$1"
	tool -j incidents && expect_answer 'map(.verdict + " " + .headline) | join(",")' \
		"refused_by_peer *$2*"
}

host_is_not_allowed() {
	put_for_now "$NVMET_SUBSYSTEM/attr_allow_any_host" 0
	is_refused_with 0x184 'not allowed'
}

cut_and_restore() {
	nvme_cut_link || return
	qperr_settle
	tool -j incidents dev "$DEV_A" && expect_answer 'map(.ongoing) | join(" ")' "$1"
	nvme_restore_link && wait $!
}

two_cuts_are_two_outages() {
	qperr_reload
	nvme_connect keep_alive_tmo=0
	must mkfs.ext4 -qF -O ^has_journal "$NVME_DISK"
	must mkdir "$DATA"
	must mount -o ro "$NVME_DISK" "$DATA"
	cut_and_restore true && cut_and_restore 'false true'
	umount "$DATA"
	nvme_disconnect
	tool -j incidents mount "$DATA" || return
	expect_answer 'map([.ongoing, .disks[], .mounts[], .paths_left] | join(" ")) | join(",")' \
		"false ${NVME_DISK#/dev/} $DATA 0,false ${NVME_DISK#/dev/} $DATA 0"
	expect_answer 'map(.outage_seconds > 2) + [.[0].recovered_at <= .[1].since] | all' true
	tool incidents disk "$NVME_DISK"
	expect_match "the answer" "$ANSWER" "$DATA (${NVME_DISK#/dev/}) was out for * s and is back*"
	diag "$ANSWER"
}

soft_nfs_mount_times_out() {
	qperr_reload
	nfs_server_up
	nfs_mount soft,timeo=20,retrans=1
	put "$NFS_MOUNT/file" before
	link_cut
	spawn dd if="$NFS_MOUNT/file" of=/dev/null iflag=direct 2>/dev/null
	expect_failure "$DEV_A" rpcrdma client owner_recovery
	expect_key sends_acknowledged no
	tool -j incidents dev "$DEV_A" &&
		expect_answer 'map([.ongoing, .mounts[]] | join(" ")) | join(",")' "true $NFS_MOUNT"
}

require_command mkfs.ext4
tool_prepare
fabric_up rxe
nvme_target_up
qperr_load
check "a wrong NQN is refused" is_refused_with 0x182 NQN "nqn=$NVME_NQN-typo"
check "a host that is not allowed is refused" scoped host_is_not_allowed
check "two cuts are two outages" scoped two_cuts_are_two_outages
check "a soft NFS mount that times out is an incident" scoped soft_nfs_mount_times_out
