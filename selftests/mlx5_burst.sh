#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Thousands of DEVX QPs have a fatal event at once. On the model.
# long: connecting that many QPs takes a minute

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/mlx5_model.sh
source "$SELFTESTS/lib/mlx5_model.sh"

EVENTS_IN_A_BURST=4096

burst_loses_nothing() {
	job_start -k devx -o -i $((EVENTS_IN_A_BURST - 1)) -l none && job_wait 'done' || return
	must model fatal
	wait_for 120 file_is "$COUNTERS/$DEV_A/failed" "$EVENTS_IN_A_BURST"
	expect_counter "$DEV_A" events_lost -eq 0
	job_record "$JOB_IDLE_QPN" cause=event_qp_fatal owner=mlx5_fault
	job_kill
}

model_up
qperr_load
companion_load
check "a burst of events loses none" burst_loses_nothing
