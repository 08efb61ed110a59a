#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What "drill" and "scan" say of a sound, a lacking and a hung mlx5 adapter. On the model.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/mlx5_model.sh
source "$SELFTESTS/lib/mlx5_model.sh"

CONFIG=$SCRATCH/config
ROWS='map([.lqpn, .rqpn, .owner, .cause] | join(" "))[]'

# tool_exits STATUS ARGUMENT...: sets $ANSWER and $COMPLAINT.
tool_exits() {
	ANSWER=$("$TOOL" "${@:2}" 2>"$SCRATCH/complaint")
	expect_equal "the exit status" $? "$1" || diag "$ANSWER"
	COMPLAINT=$(<"$SCRATCH/complaint")
}

# expect_results RESULT NAMES: a query's time on the model means nothing.
expect_results() {
	expect_answer "map(select(.result == \"$1\").check) - [\"query_time\"] | join(\" \")" "$2"
}

# expect_finding NAME KEY GLOB
expect_finding() {
	expect_answer ".[] | select(.check == \"$1\").$2" "$3"
}

all_hold() {
	job_start -o -l none && job_wait 'done' || return
	put_for_now "$PARAMETERS/stall_after" 2
	tool_exits 0 drill --config "$CONFIG"
	diag "$ANSWER"
	expect_match "the text" "$ANSWER" '*firmware [0-9]*kernel '"$(uname -r)"'*'
	expect_equal "what held" "$(grep -v ^query_time <<<"$ANSWER" | grep -c '^[a-z_]* *held ')" 14
	expect_match "the responder" "$(grep ^responder_ <<<"$ANSWER")" '*syndrome 0x04, vendor*'
	expect_match "the stall" "$(grep ^stall_fields <<<"$ANSWER")" '*sw 2, hw 1, next PSN*'
	expect test "$ANSWER$COMPLAINT" = "${ANSWER//$HOSTNAME/}${COMPLAINT//$HOSTNAME/}"
	expect_records 1 stalls owner=rdma-qperr
	expect_records 1 failures owner=rdma-qperr note='only the adapter knows this QP, as with DEVX'
	expect_records 0 failures pid="$JOB_PID"
	expect_model_qp "$JOB_QPN" state=RTS
	expect file_is "$COUNTERS/$DEV_A/error_counters" trusted
	job_kill
}

lacking_firmware_is_found_out() {
	put_for_now /sys/module/mlx5_model/parameters/syndrome_after_cqe 0
	put_for_now "$PARAMETERS/stall_after" 3600
	model_for_now delay QUERY_QP 20
	must model fail CREATE_UMEM 2
	tool_exits 1 -j drill --config "$CONFIG"
	expect_results 'not held' 'requester_syndrome retry_syndrome'
	expect_results 'not checked' 'devx_record devx_query stall_found idle_no_stall'
	expect_finding retry_syndrome status failed
	expect_finding retry_syndrome expected '0x15*'
	expect_finding retry_syndrome seen 'syndrome 0x00*'
	expect_finding devx_query reason '*could not use DEVX*'
	expect_finding stall_found reason '*stall_after is 3600 s*'
	expect_finding query_time status warning
	expect file_is "$PARAMETERS/stall_after" 3600
}

# "break" raises no event and no counter.
scan_lists_a_devx_qp() {
	job_start -k devx -o -i 1 -l none && job_wait 'done' || return
	tool_exits 0 scan
	expect_match "the text" "$ANSWER" '*no QP in ERR among the [1-9]*'
	must model break "$JOB_QPN" 0x8115
	tool_exits 0 -j scan
	expect_answer "$ROWS" "$JOB_QPN $JOB_PEER_QPN mlx5_fault syndrome"
	tool_exits 0 scan dev 'mlx5_*'
	expect_match "a second scan" "$ANSWER" "1 QP is in ERR*mlx5_fault*retry*"
	tool_exits 0 -j scan owner nobody
	expect_answer length 0

	put_for_now "$PARAMETERS/query" 0
	tool_exits 1 scan --force owner 'mlx5_*'
	expect_match "the complaint" "$COMPLAINT" '*mlx5_0: 1 QP could not be asked*'
	job_kill
}

scan_gives_up_on_a_hung_adapter() {
	job_start -o -l none && job_wait 'done' || return
	model_for_now delay QUERY_QP 25000
	tool_exits 1 scan --force
	expect_match "the text" "$ANSWER" 'The scan is incomplete*'
	expect_match "the complaint" "$COMPLAINT" '*mlx5_0*has not answered*'
	model_heal
	job_kill
}

no_companion() {
	must module_unload rdma_qperr_mlx5
	tool_exits 1 -j drill --config "$CONFIG"
	expect_finding record status ok
	expect_finding syndrome status failed
	expect_answer 'map(.reason // empty) | [length, unique[]] | join(" ")' '15 *no companion*'
	tool_exits 1 scan --force
	expect_match "the text" "$ANSWER" 'The scan is incomplete*'
	expect_match "the complaint" "$COMPLAINT" '*no companion follows DEVX QPs*'
}

tool_prepare
put "$CONFIG" ignore_owners=rdma-qperr
model_up
qperr_load
companion_load
check "every assumption holds on the model" scoped all_hold
check "no syndrome, no DEVX and a slow query" scoped lacking_firmware_is_found_out
check "scan lists a failed DEVX QP, and counts those that it cannot ask" scoped scan_lists_a_devx_qp
check "scan gives up on a hung adapter" scoped scan_gives_up_on_a_hung_adapter
check "with no companion, nothing is checked" no_companion
