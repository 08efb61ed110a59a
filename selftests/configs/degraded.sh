#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# On a kernel with no kprobes and no tracepoints, the wrappers still record.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/../lib/lib.sh"

hooks_say_why() {
	local hook

	for hook in cm_event_handler rdma_accept rxe_qp_error callbacks; do
		expect_match "$hook" "$(<"/sys/module/rdma_qperr/hooks/$hook")" 'failed: this kernel has no *'
	done
}

failure_is_recorded() {
	ulp_fail 1
	expect ulp destroy
	ulp_record destroyed=yes cause=wc_retry_exc_err owner=qperr_ulp && expect_key teardown_stack '*destroy_qps*'
}

load_is_refused() {
	require_module ib_core
	expect_not insmod "$QPERR_KO" 2>/dev/null
	expect_log_count 1 'rdma_qperr: records are read from debugfs, which is unavailable*'
}

if file_is /proc/cmdline '*debugfs=off*'; then
	check "with no debugfs, it refuses to load and says why" load_is_refused
	exit
fi
fabric_up rxe
qperr_load
ulp_load
check "each hook says why it is not attached" hooks_say_why
check "a failure is recorded all the same" failure_is_recorded
