# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A socket on RDS or SMC that sends a message when it is told to.

PING_FD='' PINGS=0

# ping_start rds|smc
ping_start() {
	PINGS=0
	exec {PING_FD}> >(exec "$SELFTESTS/programs/socket_ping/socket_ping" "$1" "$ADDR_A" "$ADDR_B" \
		>"$SCRATCH/answers")
	defer stop_process $!
	defer ping_stop
}

ping_stop() {
	exec {PING_FD}>&-
}

ping_send() {
	PINGS=$((PINGS + 1))
	echo >&"$PING_FD"
}

pings_are_answered() {
	local answers

	mapfile answers 2>/dev/null <"$SCRATCH/answers" && ((${#answers[@]} == PINGS))
}

ping_once() {
	ping_send
	wait_for 90 pings_are_answered
}
