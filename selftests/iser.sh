#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# iSER and its target: a logout, a target restart and a cut link.
# deps: iscsi

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/scsi.sh
source "$SELFTESTS/lib/scsi.sh"

IQN=iqn.2014-08.org.example:rdma-qperr
GROUP=$LIO/iscsi/$IQN/tpgt_1

target_up() {
	require_module iscsi_target_mod ib_isert ib_iser
	make_folders "$LIO/iscsi" "${GROUP%/*}" "$GROUP" "$GROUP/lun/lun_0" "$GROUP/np/$ADDR_B:3260"
	make_link "$LIO_DISK" "$GROUP/lun/lun_0/disk"
	must put "$GROUP/np/$ADDR_B:3260/iser" 1
	must put "$GROUP/attrib/authentication" 0
	must put "$GROUP/attrib/generate_node_acls" 1
	must put "$GROUP/attrib/default_cmdsn_depth" 16
	must put "$GROUP/enable" 1
}

node() {
	iscsiadm --mode node --targetname "$IQN" --portal "$ADDR_B" --interface iser "$@" >/dev/null
}

initiator_up() {
	require_command iscsid iscsiadm
	echo "InitiatorName=$IQN-initiator" >"$SCRATCH/initiator"
	# It signals its whole process group as it leaves.
	spawn setsid iscsid --foreground --no-pid-file --initiatorname "$SCRATCH/initiator" 2>/dev/null
	must node --op new
	defer node --op delete
	must node --op update -n 'node.conn[0].timeo.noop_out_interval' -v 2 \
		-n 'node.conn[0].timeo.noop_out_timeout' -v 5 -n node.session.cmds_max -v 32
}

logout() {
	scsi_find_disk || return 0
	node --logout
}

login() {
	qperr_reload
	log_mark
	must poll_for 60 node --login
	defer logout
	must poll_for 60 scsi_find_disk
	must poll_for 60 scsi_read 2>/dev/null
}

logout_is_clean() {
	login
	tool -j -d list --all owner ib_iser
	expect_answer '.[0].record.scsi_host' 'host+([0-9])'
	logout
	expect_clean_close ib_iser ib_isert
}

cut_link_is_recovery() {
	login
	link_cut
	expect_failure "$DEV_A" ib_iser client owner_recovery
	link_restore
	expect scsi_read
}

restart_is_the_peers_doing() {
	login
	expect put "$GROUP/enable" 0
	expect_failure "$DEV_A" ib_iser client peer_disconnect
	expect put "$GROUP/enable" 1
	expect scsi_read
}

tool_prepare
fabric_up rxe
qperr_load
scsi_backstore_up
target_up
initiator_up
check "a logout is no failure" scoped logout_is_clean
check "a target restart" scoped restart_is_the_peers_doing
check "a cut link" scoped cut_link_is_recovery
