#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Errors that are no failure unless they persist. The test ULP passes for Lustre and for IPoIB.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/mlx5_model.sh
source "$SELFTESTS/lib/mlx5_model.sh"

STALE=10 BY_APPLICATION=28 NO_DATA=0000000000000000
# struct kib_rej, up to its reason: the magic number and the version.
LUSTRE=911be90b1200

# connect_as OWNER [REASON DATA]: it is rejected so, or else accepted.
connect_as() {
	must ulp owner "$1"
	ulp_create 1 1
	if (($# > 1)); then
		expect ulp cm_prepare reject
		expect ulp cm_refusal "$2" "$3"
	else
		expect ulp cm_prepare accept
	fi
	wait_for 30 file_is /sys/module/rdma_qperr/hooks/callbacks 'attached*'
	expect ulp cm_request
	expect_equal "what the ULP saw" "$ULP_REPLY" "${2-0}"
	expect ulp destroy
}

lustre_negotiates() {
	connect_as ko2iblnd $BY_APPLICATION ${LUSTRE}0700
	ulp_record status=closed && expect_key routine '*Lustre reason 7 (the queue depths differ)'
	connect_as ko2iblnd
	expect_silence
}

retry_mends_a_stale_connection() {
	connect_as mended $STALE $NO_DATA
	ulp_record status=closed && expect_key routine '*stale connection*'
	connect_as mended
	expect_silence
}

# The mended reject is older, so it would have failed first.
no_retry_mends_it() {
	connect_as unmended $STALE $NO_DATA
	wait_for 60 records_find failures owner=unmended cause=cm_rejected reject_reason=$STALE
	qperr_settle
	expect_log_count 1 'rdma_qperr: * failed: unmended: *stale connection*'
	expect_records 0 failures owner=mended
}

lustre_is_refused_again() {
	connect_as ko2iblnd $BY_APPLICATION ${LUSTRE}0600
	qperr_settle
	records_find failures owner=ko2iblnd
}

# Each of these two runs begins before the wait for the stale reject, and so shares it.
lustre_never_agrees() {
	wait_for 60 lustre_is_refused_again || return
	expect_key reason '*Lustre reason 6 *'
	records_find "$DEV_A/records" owner=ko2iblnd status=closed reject_data=${LUSTRE}06
	expect_number "routine rejects before it" ${#RECORDS[@]} -eq 4
}

lustre_has_no_resources() {
	connect_as ko2iblnd
	connect_as ko2iblnd $BY_APPLICATION ${LUSTRE}0200
	ulp_record status=failed && expect_key reason '*Lustre reason 2 (no resources)'
}

# ipoib_sends KIND STATUS PEER_QPS
ipoib_sends() {
	must ulp owner ib_ipoib
	ulp_connect 1 "$3" timeout=8 retry=0
	expect ulp post "$1" 1
	expect ulp poll 1
	expect_equal "the completion" "$ULP_REPLY" "$2:1"
	expect ulp destroy
	qperr_settle
}

ipoib_drops_connections() {
	ipoib_sends write 12 0
	ulp_record status=closed && expect_key routine '* (status 12)'
	expect_no_key unverified
	ipoib_sends send 13 1
	ulp_record status=closed && expect_key routine '* (status 13)'
	expect_silence
}

ipoib_fails_again() {
	ipoib_sends send 13 1
	records_find failures owner=ib_ipoib
}

ipoib_keeps_failing() {
	wait_for 60 ipoib_fails_again && expect_key cause wc_rnr_retry_exc_err
}

# IPoIB runs on adapters only, and rxe would report its move to ERR before the completion.
on_the_model() {
	DEV_A=$MODEL_A DEV_B=$MODEL_B "$@"
}

model_up
MODEL_A=$DEV_A MODEL_B=$DEV_B
fabric_up rxe
qperr_load
companion_load
ulp_load
check "IPoIB's statuses 12 and 13 are routine" on_the_model ipoib_drops_connections
check "so are Lustre's negotiating rejects" lustre_negotiates
check "and a stale connection that a retry mends" retry_mends_a_stale_connection
check "Lustre's first reject since it connected is routine too" expect_not lustre_is_refused_again
check "a stale connection that nothing mends is a failure" no_retry_mends_it
check "Lustre's rejects are one if they persist" lustre_never_agrees
check "so are IPoIB's statuses" on_the_model ipoib_keeps_failing
check "Lustre's other rejects are one at once" lustre_has_no_resources
