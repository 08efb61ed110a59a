#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# NFS closes a connection that has been idle, from the same function as a broken one.
# long: the client waits for five minutes
# timeout: 600

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

idle_close_is_clean() {
	wait_for 420 not qps_find "$DEV_A" rpcrdma
	expect_clean_close rpcrdma rpcrdma
	expect records_find "$DEV_A/records" owner=rpcrdma && expect_key teardown_stack '*xprt_autoclose*'
}

fabric_up rxe
qperr_load
# Or renewing the lease would keep the connection busy.
nfs_server_up 3600
nfs_mount_on "$NFS_MOUNT" vers=4.0
check "an idle close is no failure" idle_close_is_clean
