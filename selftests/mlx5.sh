#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The mlx5 companion against a fake adapter, and the calls that we offer to ULPs.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/mlx5_fake.sh
source "$SELFTESTS/lib/mlx5_fake.sh"

declare -A MEANINGS=(
	[0x01]='local length error' [0x02]='local QP operation error' [0x04]='local protection error'
	[0x06]='memory * operation error' [0x10]='bad response error' [0x11]='local access error'
	[0x12]='*invalid request error' [0x13]='remote access error' [0x14]='remote operation error'
	[0x15]='transport retry counter exceeded' [0x16]='RNR retry counter exceeded'
	[0x22]='operation aborted' [0x03]='no public meaning' [0xf0]='no public meaning')
EOPNOTSUPP=95 ENODATA=61 ENAMETOOLONG=36

# rxe puts the QP in ERR, and nobody polls for the completion.
fail_unseen() {
	ulp_connect 1 0 timeout=8 retry=1
	must ulp post write 1
}

every_syndrome_has_its_meaning() {
	local syndrome

	fake_restart
	for syndrome in "${!MEANINGS[@]}"; do
		fake_set "answer=$syndrome,0x81,0x3,0x7e" last_acked_psn=4660
		fail_unseen
		ulp_record cause=syndrome syndrome="$syndrome" || continue
		expect_key reason "syndrome $syndrome (${MEANINGS[$syndrome]}), vendor syndrome 0x81 *"
		expect_key hw_syndrome_type 0x03
		expect_key hw_syndrome 0x7e
		expect_key last_acked_psn 4660
		expect_equal "the QP that was asked for" "$(<"$FAKE/last_qpn")" "$ULP_QPN"
	done
	expect ulp destroy
	expect_commands ${#MEANINGS[@]}
}

# no_reason_is_invented SYNDROME
no_reason_is_invented() {
	fake_set "answer=$1,0,0,0"
	fail_unseen
	ulp_record syndrome="$1" && expect_key cause unknown
}

healthy_qp_is_never_asked() {
	fake_restart
	ulp_connect 4 4
	expect ulp move ERR
	expect ulp destroy
	expect_commands 0
}

process_gets_its_syndrome() {
	fake_set answer=0x13,0x88,0,0
	fault_start "${CONNECTED[@]}" server.receive=64 client.bad_rkey=64 client.sign pause
	fault_paused || return
	# Recent rxe raises an event, which comes first.
	wait_for 30 records_find "$DEV_B/${SAW[server.qpn]}" syndrome=0x13 owner=fault &&
		expect_key cause '@(syndrome|event_qp_access_err)'
	fault_resume
	fault_finish
}

# note_says GLOB COMMANDS SETTING
note_says() {
	fake_restart
	fake_set answer=0x15,0,0,0 "$3"
	fail_unseen
	ulp_record cause=unknown || return
	expect ulp destroy
	ulp_record destroyed=yes && expect_key note "*$1*"
	expect_no_key syndrome
	expect_commands "$2"
}

# storm_backs_off SETTING
storm_backs_off() {
	fake_restart query_slow_ms=100
	fake_set "$1"
	ulp_fail 200
	wait_for 30 not file_is "$FAKE/commands" 0
	expect ulp destroy
	qperr_settle
	expect_counter "$DEV_A" failed -eq 200
	# The teardown may send one beside the worker's, before that has proved slow.
	expect_number "firmware commands" "$(<"$FAKE/commands")" -le 2
	expect records_find failures qpn=$((ULP_QPN + 100)) && expect_key note '*backing off*'
}

late_answer_is_discarded() {
	fake_restart
	fake_set answer=0x13,0,0,0 hold=1
	defer put "$FAKE/hold" 0
	fail_unseen
	wait_for 30 file_is "$FAKE/commands" 1
	expect ulp destroy
	fake_set hold=0
	wait_for 30 file_is "$DEBUGFS/$DEV_A/$ULP_QPN" '*the QP was gone before the answer*'
	ulp_record && expect_key cause unknown && expect_no_key syndrome
}

events_need_no_handler() {
	fake_restart
	fake_set answer=0x11,0x3a,0,0
	ulp_connect 1 1
	# A bare receive queue can have the same number.
	fake_set "event=$DEV_A $EQE_QP_FATAL $ULP_QPN 1"
	fake_set "event=$DEV_A $EQE_QP_ACCESS_ERROR $ULP_QPN 0"
	ulp_record cause=event_qp_access_err syndrome=0x11 || return
	expect_not has_events event_qp_fatal

	fake_set "event=$DEV_A $EQE_QP_FATAL 70000 0"
	wait_for 30 records_find failures qpn=70000 syndrome=0x11 || return
	expect_key note '*only the adapter knows this QP*'
}

# The public report: an NFS server's CQ 0x407 overruns, and then its QP 137 fails.
nfs_server_overrun() {
	fake_restart
	must ulp use "$DEV_B" "$DEV_A"
	must ulp create 1 0
	must ulp create $((136 - ${ULP_REPLY% *})) 0
	nfs_server_up
	nfs_mount
	wait_for 30 qps_find "$DEV_B" rpcrdma || return
	fake_set answer=0xf0,0x41,0,0 "cq=$DEV_B ${QPNS[0]} 0x407" \
		"event=$DEV_B $EQE_CQ_ERROR 0x407 0x1" "event=$DEV_B $EQE_QP_FATAL ${QPNS[0]} 0"
	wait_for 30 records_find failures cause=event_cq_err vendor_syndrome=0x41 || return
	diag "$HEADLINE"
	expect_key qpn 137
	expect_key owner rpcrdma
	expect_key role server
	expect_key failed_queue send_cq
	expect_key reason "CQ overrun: CQ 0x407 of ${REC[send_cq_depth]} entries serves 1 QP *"
	expect_key reason "* with queues of ${REC[sq_depth]} *0x41 (a vendor value with no public meaning)"
	expect_events event_cq_err event_qp_fatal
}

# syndrome_call_gives SIZE GLOB
syndrome_call_gives() {
	expect ulp syndrome "$1"
	expect_match "the result" "$ULP_REPLY" "$2"
}

call_uses_the_provider() {
	fake_restart
	ulp_connect 1 1
	syndrome_call_gives 256 "-$ENODATA"
	fake_set answer=0x15,0x81,0,0
	syndrome_call_gives 256 '0 syndrome 0x15 (transport retry counter exceeded), vendor *'
	syndrome_call_gives 9 '0 syndrome'
	syndrome_call_gives 0 -22
}

call_works_without_one() {
	must module_unload qperr_mlx5_fake
	expect file_is "$COUNTERS/$DEV_A/provider" none
	fail_unseen
	ulp_record cause=unknown
	syndrome_call_gives 256 "-$EOPNOTSUPP"
	expect ulp poll 1
	syndrome_call_gives 256 '0 transport retry counter exceeded (status 12)'
}

label_is_shown() {
	expect ulp label $'lun\e7'
	ulp_record && expect_key label 'lun\\x1b7'
	expect ulp label 01234567890123456789012345678901
	expect_equal "the result" "$ULP_REPLY" "-$ENAMETOOLONG"
}

real_companion_loads() {
	local companion=$BUILD/module/mlx5/rdma_qperr_mlx5.ko

	[[ -e $companion ]] || { skip_case "this kernel has no mlx5" && return; }
	expect_equal alias "$(modinfo -F alias "$companion")" rdma_qperr-mlx5
	expect modprobe mlx5_core
	expect module_load "$companion"
	expect_not rmmod rdma_qperr 2>/dev/null
	expect module_unload rdma_qperr_mlx5
}

fabric_up rxe
qperr_load
ulp_load
check "a CQ overrun on an NFS server" scoped nfs_server_overrun
check "every syndrome has its meaning, from one command" every_syndrome_has_its_meaning
check "no syndrome is no reason" no_reason_is_invented 0x00
check "a flush is no reason" no_reason_is_invented 0x05
check "a process's QP gets its syndrome" process_gets_its_syndrome
check "a healthy QP's syndrome is never asked for" healthy_qp_is_never_asked
check "no extension" note_says 'lacks the capability' 0 has_extension=0
check "no syndrome capability" note_says 'lacks the capability' 0 has_syndrome=0
check "a dead device is not asked" note_says 'in a fatal state' 0 dead=1
check "a command fails" note_says 'the firmware command failed' 1 status=1
check "the firmware has no such QP" note_says 'gone before the answer' 1 status=5
check "after a failed command, a storm sends no more" storm_backs_off status=1
check "after a slow command, a storm sends no more" storm_backs_off delay_ms=300
check "a QP is destroyed during its query" scoped late_answer_is_discarded
check "events of QPs with no handler, or no ib_qp" events_need_no_handler
check "rdma_qperr_get_syndrome uses the provider" call_uses_the_provider
check "rdma_qperr_get_syndrome falls back on the cause" call_works_without_one
check "rdma_qperr_set_label" label_is_shown
check "the real companion loads against mlx5_core" real_companion_loads
