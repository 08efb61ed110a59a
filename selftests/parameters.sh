#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The parameters' defaults, and what happens to values out of range.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

defaults_are_as_documented() {
	local pair name

	for pair in ring_size=16 max_failed=4096 max_closed=256 max_live_files=4096 query=1; do
		name=${pair%=*}
		expect_match "$name" "$(<"$PARAMETERS/$name")" "${pair#*=}"
	done
}

# writes_are_refused NAME VALUE...
writes_are_refused() {
	local before value

	before=$(<"$PARAMETERS/$1")
	log_mark
	for value in "${@:2}"; do
		expect_not put "$PARAMETERS/$1" "$value" 2>/dev/null
	done
	expect_equal "$1" "$(<"$PARAMETERS/$1")" "$before"
	expect_log_count $(($# - 1)) "rdma_qperr: $1 must be *"
}

ring_size_takes_its_limits() {
	local value

	for value in 4 256; do
		expect put "$PARAMETERS/ring_size" "$value"
		expect_equal ring_size "$(<"$PARAMETERS/ring_size")" "$value"
	done
}

load_is_refused() {
	qperr_unload
	log_mark
	expect_not module_load "$QPERR_KO" ring_size=3 2>/dev/null
	expect_log_count 1 'rdma_qperr: ring_size must be *4*256*'
	expect test ! -e /sys/module/rdma_qperr -a ! -e "$DEBUGFS"
}

qperr_load
check "the defaults" defaults_are_as_documented
check "ring_size takes 4 and 256" ring_size_takes_its_limits
check "ring_size refuses the rest, with a message" writes_are_refused ring_size 0 3 257 -1 many
for name in max_failed max_closed max_live_files query; do
	check "$name refuses nonsense, with a message" writes_are_refused "$name" -1 4294967295 many
done
check "a bad value stops the load, with a message" load_is_refused
