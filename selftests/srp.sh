#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# SRP and its target: a refused login, a delete, a target restart and a cut link.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/scsi.sh
source "$SELFTESTS/lib/scsi.sh"

SRP_PORT=5555 GROUP=''

target_up() {
	local gid

	require_module ib_srpt ib_srp
	gid=$(<"/sys/class/infiniband/$DEV_B/ports/1/gids/0")
	GROUP=$LIO/srpt/0x${gid//:/}/0x${gid//:/}
	make_folders "$LIO/srpt" "${GROUP%/*}" "$GROUP" "$GROUP/lun/lun_0"
	make_link "$LIO_DISK" "$GROUP/lun/lun_0/disk"
	put_for_now "$LIO/srpt/discovery_auth/rdma_cm_port" $SRP_PORT
	put_for_now "$GROUP/enable" 1
}

# Its port id is the second half of its first GID.
allow_initiator() {
	local gid acl

	gid=$(<"/sys/class/infiniband/$DEV_A/ports/1/gids/0") && gid=${gid//:/}
	acl=$GROUP/acls/0x0000000000000000${gid:16}
	make_folders "$acl" "$acl/lun_0"
	make_link "$GROUP/lun/lun_0" "$acl/lun_0/disk"
}

try_login() {
	local guid

	guid=$(</sys/module/ib_srpt/parameters/srpt_service_guid)
	put "/sys/class/infiniband_srp/srp-$DEV_A-1/add_target" \
		"id_ext=${guid#0x},ioc_guid=${guid#0x},src=$ADDR_A,dest=$ADDR_B:$SRP_PORT,ch_count=1,queue_size=16"
}

logout() {
	local port

	for port in /sys/class/srp_remote_ports/*; do
		[[ ! -e $port ]] || put "$port/delete" 1
	done
	wait_for 120 not scsi_find_disk
}

login() {
	qperr_reload
	log_mark
	must try_login
	defer logout
	must poll_for 60 scsi_find_disk
	must poll_for 60 scsi_read 2>/dev/null
}

refusal_is_in_words() {
	expect_not try_login 2>/dev/null
	expect_failure "$DEV_A" ib_srp client cm_rejected
	expect_key reason '* (reason 28), SRP login reason 0x00010006 (channel limit reached)'
	# The target has destroyed its QP by the time it refuses.
	expect_device_events "$DEV_B" 'reject_sent owner ib_srpt *SRP login reason 0x00010006 *'
}

delete_is_clean() {
	login
	tool -j -d list --all owner ib_srp
	expect_answer '.[0].record.scsi_host' 'host+([0-9])'
	expect records_find "$DEV_A/records" owner=ib_srp status=live
	expect test -e "/sys/class/scsi_host/${REC[scsi_host]-none}/device"/target*/*"/block/${SCSI_DISK##*/}"
	logout
	expect_clean_close ib_srp ib_srpt
}

restart_is_the_peers_doing() {
	login
	expect put "$GROUP/enable" 0
	expect_failure "$DEV_A" ib_srp client peer_disconnect
	expect put "$GROUP/enable" 1
	expect_records 0 failures owner=ib_srpt cause=unknown
}

cut_link_is_recovery() {
	login
	expect put "/sys/block/$SCSI_DISK/device/timeout" 1
	link_cut
	scsi_read 2>/dev/null &
	expect_failure "$DEV_A" ib_srp client owner_recovery
	expect_key reason 'gave up in srp_rport_reconnect'
	link_restore
	wait $!
	wait_for 120 scsi_read 2>/dev/null
}

tool_prepare
fabric_up rxe
qperr_load
scsi_backstore_up
target_up
check "a login with no ACL is refused, in words, at both ends" refusal_is_in_words
allow_initiator
check "deleting the port is no failure" scoped delete_is_clean
check "a cut link" scoped cut_link_is_recovery
check "a target restart" scoped restart_is_the_peers_doing
