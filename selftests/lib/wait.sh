# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Waiting for conditions, without starting a process.

exec {IDLE_FD}<> <(:)

# pause SECONDS: for polling loops, and for when time itself is under test.
pause() {
	read -r -t "$1" -u "$IDLE_FD" || true
}

# poll_for SECONDS COMMAND...: repeats COMMAND until it succeeds, or returns 1.
poll_for() {
	local poll_deadline=$((SECONDS + $1))

	until "${@:2}"; do
		((SECONDS <= poll_deadline)) || return 1
		pause 0.1
	done
}

# wait_for SECONDS COMMAND...: the same as an assertion. The limit is there to end
# a hang, so make it generous.
wait_for() {
	poll_for "$@" || fail "still false after $1 s: ${*:2}"
}

# not COMMAND...
not() {
	! "$@"
}

# file_is FILE GLOB
file_is() {
	local content=''

	{ IFS= read -rd '' content || true; } 2>/dev/null <"$1" || return 1
	# shellcheck disable=SC2053 # it is a pattern
	[[ ${content%$'\n'} == $2 ]]
}

# put FILE VALUE: a write that must, expect and defer can take as a command.
put() {
	echo "$2" >"$1"
}
