#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Hooks follow their modules in and out, and we load none of those modules.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

HOOKS=/sys/module/rdma_qperr/hooks
PROBED=(rdma_ucm nvme_rdma nvmet_rdma rpcrdma rds_rdma ib_iser ib_isert ib_srp ib_srpt rdma_cm iw_cm
	ib_cm siw rdma_rxe)

unload_probed() {
	local name

	for name in "${PROBED[@]}"; do
		module_unload "$name" 2>/dev/null || return 1
	done
}

# hooks_are GLOB HOOK...
hooks_are() {
	local hook

	for hook in "${@:2}"; do
		expect_match "$hook" "$(<"$HOOKS/$hook")" "$1"
	done
}

all_wait() {
	hooks_are 'waiting: * is not loaded' cm_event_handler rdma_accept ib_send_cm_req \
		rxe_qp_error siw_cq_event iser_send_control
	expect test ! -e /sys/module/rdma_cm -a ! -e /sys/module/rdma_rxe
}

hooks_attach_and_work() {
	require_module siw
	fabric_up rxe
	expect_not grep -r ^failed "$HOOKS"
	hooks_are attached cm_event_handler rdma_accept ib_send_cm_req rxe_qp_error siw_cq_event
	fault_run create request answered && fault_record client && expect_key cause cm_rejected
}

require_module ib_core
poll_for 10 unload_probed || skip_all "RDMA modules are in use, or built in"
must module_load "$QPERR_KO"
for round in 1 2; do
	check "round $round: hooks wait for their modules" all_wait
	check "round $round: they attach when those load" scoped hooks_attach_and_work
	must poll_for 30 unload_probed
done
