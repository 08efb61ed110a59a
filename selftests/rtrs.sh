#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# RTRS, under RNBD: an unmap, a cut link and a server restart.
# long: it compiles RTRS and RNBD first
# driver: rtrs

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

unmap() {
	[[ ! -e /sys/block/rnbd0 ]] || put /sys/block/rnbd0/rnbd/unmap_device force
}

map() {
	qperr_reload
	log_mark
	must put /sys/class/rnbd-client/ctl/map_device \
		"sessname=qperr path=ip:$ADDR_A,ip:$ADDR_B device_path=/dev/ram0"
	defer unmap
	expect dd if=/dev/rnbd0 of=/dev/null bs=4k count=4 iflag=direct status=none
}

unmap_is_clean() {
	map
	expect qps_find "$DEV_A" rtrs_core 0
	expect qps_find "$DEV_B" rtrs_core 1
	unmap
	expect_clean_close rtrs_core rtrs_core
}

cut_link_is_recorded() {
	map
	link_cut
	expect_failure "$DEV_A" rtrs_core client owner_recovery
	link_restore
}

require_module brd
fabric_up rxe
qperr_load
modprobe -q rtrs_server sess_queue_depth=16 max_chunk_size=16384
require_module rnbd_server rnbd_client
defer rmmod rnbd_client rnbd_server rtrs_client rtrs_server rtrs_core
check "an unmap is no failure, and the queues have their numbers" scoped unmap_is_clean
check "a cut link" scoped cut_link_is_recorded
