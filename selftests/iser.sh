#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# iSER and its target: a logout, a target restart and a cut link.
# deps: iscsi

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/iser.sh
source "$SELFTESTS/lib/iser.sh"

login() {
	qperr_reload
	log_mark
	iser_login
}

logout_is_clean() {
	login
	tool -j -d list --all owner ib_iser
	expect_answer '.[0].record.scsi_host' 'host+([0-9])'
	expect records_find "$DEV_A/records" owner=ib_iser status=live
	expect test -e "/sys/class/scsi_host/${REC[scsi_host]-none}/device"/session*/target*/*"/block/${SCSI_DISK##*/}"
	iser_logout
	expect_clean_close ib_iser ib_isert
}

# The answer to the logout is held back until iscsid is stopped, and cannot be the first.
target_hangs_up_after_logout() {
	local receives=/sys/class/infiniband/$DEV_B/ports/1/hw_counters/rdma_recvs before

	iser_ping_every 0
	defer iser_ping_every 2
	login
	link_drop ip saddr "$ADDR_B"
	put_for_now "${receives%/*}/lifespan" 0
	before=$(<"$receives")
	spawn iser_node --logout
	wait_for 60 not file_is "$receives" "$before"
	kill -STOP "$ISCSID"
	link_restore
	wait_for 60 not qps_find "$DEV_B" ib_isert
	kill -CONT "$ISCSID"
	expect wait "$SPAWNED"
	expect_clean_close ib_iser ib_isert
	records_find "$DEV_A/records" owner=ib_iser && expect_events 'cm_disconnected*' 'disconnect*'
}

cut_link_is_recovery() {
	login
	link_cut
	expect_failure "$DEV_A" ib_iser client owner_recovery
	link_restore
	wait_for 60 iser_session_is_ready && expect scsi_read
}

restart_is_the_peers_doing() {
	login
	expect put "$GROUP/enable" 0
	expect_failure "$DEV_A" ib_iser client peer_disconnect
	expect put "$GROUP/enable" 1
	wait_for 60 iser_session_is_ready && expect scsi_read
}

tool_prepare
fabric_up rxe
qperr_load
iser_target_up
iser_initiator_up
check "a logout is no failure" scoped logout_is_clean
check "even if the target then hangs up first" scoped target_hangs_up_after_logout
check "a target restart" scoped restart_is_the_peers_doing
check "a cut link" scoped cut_link_is_recovery
