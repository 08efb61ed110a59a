# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Undoing a test's set-up, however the test ends.

DEFERRED=()

# defer COMMAND...: runs it at exit, last in first out. It runs in a trap, where a
# bare "return" gives the script's status, not the last command's: write "return 1".
defer() {
	local IFS=' '

	DEFERRED+=("${*@Q}")
}

# run_deferred [KEEP]: runs now all but the first KEEP deferred commands.
run_deferred() {
	local deferred status=0

	while ((${#DEFERRED[@]} > ${1:-0})); do
		deferred=${DEFERRED[-1]}
		unset 'DEFERRED[-1]'
		eval "$deferred" || { diag "failed: $deferred" && status=1; }
	done
	return "$status"
}

# scoped COMMAND...: runs it, and then whatever it deferred.
scoped() {
	local scope_start=${#DEFERRED[@]} scope_status=0

	"$@" || scope_status=$?
	run_deferred "$scope_start" || fail "cleaning up after $1" || return 1
	return "$scope_status"
}

# put_for_now FILE VALUE: a setting that gets its old value back.
put_for_now() {
	defer put "$1" "$(<"$1")"
	put "$1" "$2"
}

# spawn COMMAND...: in the background, until exit at the latest. Sets $SPAWNED.
spawn() {
	"$@" &
	SPAWNED=$!
	defer stop_process "$SPAWNED"
}

# stop_process PID: of a child, which may have ended already.
stop_process() {
	jobs -p >"$SCRATCH/jobs"
	[[ $'\n'$(<"$SCRATCH/jobs")$'\n' == *$'\n'$1$'\n'* ]] || return 0
	kill "$1" 2>/dev/null
	wait "$1" 2>/dev/null
	return 0
}
