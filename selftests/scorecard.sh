#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Causes many faults, and scores the verdict on each: from one end, after "probe" and after "merge".
# long: it takes about ten minutes
# timeout: 3000

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/mlx5_model.sh
source "$SELFTESTS/lib/mlx5_model.sh"
# shellcheck source=selftests/lib/scenarios.sh
source "$SELFTESTS/lib/scenarios.sh"

ROW='%-44s %-19s %-19s %-19s %s'
TABLE=() STAGES=() FAULTS=0 RIGHT=0

# judge NAME SCENARIO...: sets STAGES, and keeps the dump and what "show" printed.
judge() {
	local dump=${RESULTS:-$SCRATCH}/${1//[^a-zA-Z0-9]/-}.tar.gz

	qperr_reload
	rm -rf "${TOOL_RUN:?}"/*
	port_up
	tool baseline
	SUBJECT='' STAGES=()
	"${@:2}"
	qperr_settle
	tool -j show "$DEV_A/$SUBJECT" && STAGES+=("$(jq -r .verdict <<<"$ANSWER")")
	tool -j probe "$DEV_A/$SUBJECT" && STAGES+=("$(jq -r .verdict <<<"$ANSWER")")
	tool dump --config "$SCRATCH/config" -o "$dump"
	tool -j merge "$dump" && STAGES+=("$(jq -r \
		".timeline[] | select(.ifname == \"$DEV_A\" and .lqpn == $SUBJECT) | .verdict" <<<"$ANSWER")")
	((${#STAGES[@]} == 3))
}

# is_never_wrong NAME TRUTH SCENARIO...
is_never_wrong() {
	local stage row

	FAULTS=$((FAULTS + 1))
	judge "$1" "${@:3}" || return
	# shellcheck disable=SC2059 # it is the format
	printf -v row "$ROW" "$1" "$2" "${STAGES[@]}"
	TABLE+=("$row")
	[[ ${STAGES[2]} != "$2" ]] || RIGHT=$((RIGHT + 1))
	for stage in "${STAGES[@]}"; do
		expect_match "the verdict" "$stage" "@($2|undetermined)"
	done
	[[ $1 != 'status 12'* ]] || expect_equal "the last verdict" "${STAGES[2]}" "$2"
}

# score NAME TRUTH SCENARIO...
score() {
	check "$1" scoped is_never_wrong "$@"
}

stays_undetermined() {
	judge "$@" && expect_equal "the verdicts" "${STAGES[*]}" 'undetermined undetermined undetermined'
}

hole_behind_a_deaf_peer() {
	put_for_now /proc/sys/net/ipv4/icmp_echo_ignore_all 1
	drop_large udp dport 4791
}

shutdowns_are_no_incident() {
	local round

	qperr_reload
	for round in 1 2 3 4 5; do
		nvme_connect keep_alive_tmo=30
		nvme_disconnect
		fault_run "${CONNECTED[@]}" client.exchange=$((round * 1000)) client.disconnect \
			server.disconnected server.disconnect client.disconnected
	done
	tool -j incidents && expect_equal incidents "$ANSWER" '[]'
}

faults_on_roce() {
	local obstacle

	fabric_up rxe
	nvme_target_up
	score 'status 12: a peer never reached' never_reached_peer first_request_meets drop_everything
	score 'status 12: a peer gone silent' peer_went_silent stream_meets drop_everything
	score 'status 12: an MTU black hole' mtu_black_hole stream_meets drop_large
	score 'status 12: heavy loss' packet_loss stream_meets drop_many
	score "process: a firewall on RoCE's port" never_reached_peer first_request_meets link_cut
	score 'process: the connect is unanswered' never_reached_peer connect_meets_silence
	score 'process: the peer closes' peer_closed_first \
		connected_process_does server.destroy client.disconnected client.write=64 client.failure
	score 'process: the peer fails' peer_failed_first \
		connected_process_does server.bad_lkey=512 server.sign client.write=64 client.failure
	score 'process: no receive' no_receive_posted connected_process_does client.send=64
	score 'process: a small receive' receive_too_small \
		connected_process_does server.receive=16 client.send=512
	score 'process: a bad rkey' bad_rkey connected_process_does client.bad_rkey=64
	score 'process: past the region' bad_rkey connected_process_does client.past_the_end=64
	score 'process: an overrun' cq_overrun process_does cq=4 "${CONNECTED[@]}" client.flood=32 client.event
	score 'process: refused' refused_by_peer process_does listen create request reject answered
	score 'kernel: a peer never reached' never_reached_peer ulp_meets drop_everything
	score 'kernel: a peer gone silent' peer_went_silent ulp_meets drop_everything 3
	score 'kernel: heavy loss' packet_loss ulp_meets drop_many 3
	score 'kernel: no receive' no_receive_posted ulp_does send
	score 'kernel: a bad rkey' bad_rkey ulp_does bad_rkey
	if obstacle=$(model_obstacle); then
		skip 'kernel: a bad lkey (adapter model)' "$obstacle"
	else
		score 'kernel: a bad lkey (adapter model)' bad_lkey lkey_is_wrong
	fi
	score 'kernel: an overrun' cq_overrun ulp_overruns
	score 'kernel: a fatal device (injected)' device_fault device_dies
	score 'NVMe: no listener' no_listener nvme_finds_no_listener
	score 'NVMe: the target stops' peer_closed_first nvme_target_stops
	score 'NVMe: a peer gone silent' peer_went_silent nvme_meets drop_everything
	score 'NVMe: an MTU black hole' mtu_black_hole nvme_meets drop_large
	check "an answered ping does not clear RoCE's port" \
		scoped stays_undetermined 'only RoCE is cut' stream_meets link_cut
	check "a peer that ignores pings proves nothing" \
		scoped stays_undetermined 'pings are ignored' stream_meets hole_behind_a_deaf_peer
	check "ten clean shutdowns are no incident" scoped shutdowns_are_no_incident
	score 'process: the link goes down' link_down stream_meets lose_the_link
	score 'kernel: the link goes down' link_down ulp_meets lose_the_link 1
}

faults_on_iwarp() {
	fabric_up siw
	score 'iWARP: no receive' no_receive_posted connected_process_does client.send=64
	score 'iWARP: a small receive' receive_too_small \
		connected_process_does server.receive=16 client.send=512
	score 'iWARP: a bad rkey' bad_rkey connected_process_does client.bad_rkey=64
	score 'iWARP: no listener' no_listener process_does create request answered
}

RANDOM=${SEED:=1}
tool_prepare
require_module ib_core
qperr_load
ulp_load
echo source_timeout=60 >"$SCRATCH/config"
scoped faults_on_roce
scoped faults_on_iwarp
# shellcheck disable=SC2059 # it is the format
diag "$(printf "$ROW\n" FAULT 'TRUE CAUSE' 'ONE END' 'AFTER PROBE' 'AFTER MERGE' && printf '%s\n' "${TABLE[@]}")"
diag "seed $SEED: $RIGHT of $FAULTS right with all the evidence"
check "at least 90% are right" expect_number "ten times the right ones" $((RIGHT * 10)) -ge $((FAULTS * 9))
