# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An iSER target on side B of the fabric, and an initiator on side A.
# shellcheck disable=SC2034 # for the tests

# shellcheck source=selftests/lib/scsi.sh
source "$SELFTESTS/lib/scsi.sh"

IQN=iqn.2014-08.org.example:rdma-qperr
GROUP=$LIO/iscsi/$IQN/tpgt_1
# The target's timer for a lost session takes its locks in an unsafe order, so it must not fire.
RETAIN_SECONDS=3600
ISCSID=''

iser_target_up() {
	scsi_backstore_up
	require_module iscsi_target_mod ib_isert ib_iser
	make_folders "$LIO/iscsi" "${GROUP%/*}" "$GROUP" "$GROUP/lun/lun_0" "$GROUP/np/$ADDR_B:3260"
	make_link "$LIO_DISK" "$GROUP/lun/lun_0/disk"
	must put "$GROUP/np/$ADDR_B:3260/iser" 1
	must put "$GROUP/attrib/authentication" 0
	must put "$GROUP/attrib/generate_node_acls" 1
	must put "$GROUP/attrib/default_cmdsn_depth" 16
	must put "$GROUP/param/DefaultTime2Retain" $RETAIN_SECONDS
	must put "$GROUP/enable" 1
}

iser_node() {
	iscsiadm --mode node --targetname "$IQN" --portal "$ADDR_B" --interface iser "$@" >/dev/null
}

# iser_ping_every SECONDS: from the next login on; 0 is never.
iser_ping_every() {
	must iser_node --op update -n 'node.conn[0].timeo.noop_out_interval' -v "$1"
}

iser_initiator_up() {
	require_command iscsid iscsiadm
	echo "InitiatorName=$IQN-initiator" >"$SCRATCH/initiator"
	# It signals its whole process group as it leaves.
	spawn setsid taskset 1 chrt --idle 0 \
		iscsid --foreground --no-pid-file --initiatorname "$SCRATCH/initiator" 2>/dev/null
	ISCSID=$SPAWNED
	must iser_node --op new
	defer iser_node --op delete
	iser_ping_every 2
	must iser_node --op update -n 'node.conn[0].timeo.noop_out_timeout' -v 5 -n node.session.cmds_max -v 32 \
		-n node.session.scan -v manual -n node.session.iscsi.DefaultTime2Retain -v $RETAIN_SECONDS
}

# isert in 6.1.176 answers a login before it has registered the session, and a command
# that arrives in between locks up a CPU or oopses. So none is sent until this holds.
iser_session_is_ready() {
	file_is /sys/class/iscsi_session/session*/state LOGGED_IN && file_is "$GROUP/dynamic_sessions" "$IQN*"
}

iser_login() {
	local host

	must poll_for 60 iser_node --login
	defer iser_logout
	must poll_for 60 iser_session_is_ready
	for host in /sys/class/iscsi_host/*; do
		must put "/sys/class/scsi_host/${host##*/}/scan" '- - -'
	done
	must poll_for 60 scsi_find_disk
	must poll_for 60 scsi_read 2>/dev/null
}

# isert frees its answer twice if the connection closes before that is acknowledged. So
# rxe's workers join iscsid on its CPU, where it gives way to them.
logout_after_rxe() {
	put_for_now /sys/devices/virtual/workqueue/cpumask 1
	iser_node --logout
}

iser_logout() {
	scsi_find_disk || return 0
	scoped logout_after_rxe
}
