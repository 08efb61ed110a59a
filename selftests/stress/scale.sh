#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Very many QPs fail at once, come and go, or exist.
# timeout: 7200

# shellcheck source=selftests/stress/lib.sh
source "${0%/*}/lib.sh"

storm() {
	log_mark
	ulp_fail "$1"
	expect_accounting "$1"
	expect ulp destroy
	expect_accounting "$1"
	expect records_find failures id=1
	expect records_find failures id="$1"
	log_find 'rdma_qperr: *'
	expect_number "log lines" "${#LOG_LINES[@]}" -lt 200
}

churn() {
	qperr_reload
	ulp_create 0 0
	expect ulp churn "$1"
	expect_accounting 0
	expect_counter "$DEV_A" closed -eq "$1"
	expect_counter "$DEV_A" closed_dropped -eq $(($1 > 256 ? $1 - 256 : 0))
}

expect_alive() {
	local files

	wait_for 900 qperr_is_idle
	expect_equal "lines in qps" "$(cat "$DEBUGFS"/{"$DEV_A","$DEV_B"}/qps | grep -c qperr_ulp)" "$1"
	files=$(find "$DEBUGFS/$DEV_A" -name '[0-9]*' | wc -l)
	expect_number files "$files" -le 4096
}

alive() {
	qperr_reload
	ulp_create $(($1 / 2)) $(($1 - $1 / 2))
	expect_alive "$1"
	qperr_unload
	must insmod "$QPERR_KO"
	expect_alive "$1"
	expect ulp destroy
	expect_alive 0
	expect_accounting 0
}

fabric_up rxe
qperr_load
ulp_load
check "$(scaled 10000) QPs fail at once" storm "$(scaled 10000)"
check "$(scaled 100000) QPs are created and destroyed" churn "$(scaled 100000)"
check "$(scaled 65536) QPs are alive, across a reload" alive "$(scaled 65536)"
