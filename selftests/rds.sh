#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# RDS: unloading, and a cut link.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

unload() {
	wait_for 60 module_unload rds_rdma 2>/dev/null
}

connect() {
	qperr_reload
	log_mark
	require_module rds_rdma
	defer unload
	expect rds_ping
}

unloading_is_clean() {
	scoped connect
	expect_clean_close rds_rdma rds_rdma
}

cut_link_is_recorded() {
	connect
	link_cut
	spawn rds_ping
	expect_failure "$DEV_A" rds_rdma client wc_retry_exc_err
	link_restore
	expect wait "$SPAWNED"
}

[[ $(uname -r) != 7.3.* ]] || skip_all "unloading rds_rdma after a connection crashes Linux 7.3 by itself"
[[ ! -e /proc/lockdep ]] || skip_all "lockdep reports the order of RDS's own rds_trans_sem and a cm_id's handler_mutex"
fabric_up rxe
qperr_load
check "unloading RDS is no failure" unloading_is_clean
check "a cut link" scoped cut_link_is_recorded
