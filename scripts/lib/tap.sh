# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# TAP for steps that run on the host. A step's output is shown only if it fails.

TAP_COUNT=0 TAP_FAILURES=0

tap_start() {
	echo "TAP version 13"
}

# tap_step NAME COMMAND...
tap_step() {
	local output

	TAP_COUNT=$((TAP_COUNT + 1))
	if output=$("${@:2}" 2>&1); then
		echo "ok $TAP_COUNT $1"
	else
		echo "# ${output//$'\n'/$'\n'# }"
		echo "not ok $TAP_COUNT $1"
		TAP_FAILURES=$((TAP_FAILURES + 1))
	fi
}

tap_finish() {
	echo "1..$TAP_COUNT"
	((TAP_FAILURES == 0))
}
