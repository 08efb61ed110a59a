#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# RDS: a cut link, a peer that restarts, and unloading.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/socket_ping.sh
source "$SELFTESTS/lib/socket_ping.sh"

connect() {
	qperr_reload
	log_mark
	require_module rds_rdma
	defer unload
	ping_start rds
	ping_once
}

unload() {
	wait_for 60 module_unload rds_rdma 2>/dev/null
}

unloading_is_clean() {
	scoped connect
	expect_clean_close rds_rdma rds_rdma
}

cut_link_is_recorded() {
	connect
	link_cut
	ping_send
	expect_failure "$DEV_A" rds_rdma client wc_retry_exc_err
	link_restore
	wait_for 120 pings_are_answered
}

fabric_up rxe
qperr_load
check "unloading RDS is no failure" unloading_is_clean
check "a cut link" scoped cut_link_is_recorded
