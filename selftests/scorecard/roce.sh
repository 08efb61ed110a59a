#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The scorecard's faults of processes and of a kernel ULP, on rxe.
# deps: mlx5 scorecard
# timeout: 3000

# shellcheck source=selftests/scorecard/lib.sh
source "${0%/*}/lib.sh"

ulp_writes_and_fails() {
	ulp post write 1 && ulp poll 1 && [[ $ULP_REPLY != 0:* ]]
}

# ulp_meets FAULT [WRITES_BEFORE]
ulp_meets() {
	pick 13 14
	ulp_connect 1 1 timeout="$PICKED" retry=1
	(($# == 1)) || { ulp post write "$2" && ulp poll "$2"; }
	$1
	wait_for 60 ulp_writes_and_fails
	ulp destroy
}

ulp_does() {
	ulp_connect 1 1
	ulp post "$1" 1 && ulp poll 1
}

ulp_overruns() {
	pick 3 6
	ulp_connect 1 1 cq_depth="$PICKED" handlers=1
	wait_for 30 file_is /sys/module/rdma_qperr/hooks/callbacks 'attached*'
	ulp post write 14
	failure_comes cause=event_cq_err
}

connect_meets() {
	$1
	process_does create request answered
}

lose_the_address() {
	defer ip address add "$ADDR_A/24" dev "$NETDEV_A"
	ip address delete "$ADDR_A/24" dev "$NETDEV_A"
}

lose_the_route() {
	ip route replace unreachable "$ADDR_B" table 4791
	defer ip route delete unreachable "$ADDR_B" table 4791
	ip rule add preference 9 to "$ADDR_B" unreachable
	defer ip rule delete preference 9
}

# After rxe has lost its link, it cannot connect again until it is added again.
lose_the_link() {
	defer renew_device
	port_down
	wait_for 30 device_events_are "$DEV_A" 'port_err*'
}

renew_device() {
	port_up
	device_remove "$DEV_A" && rdma link add "$DEV_A" type rxe netdev "$NETDEV_A"
	wait_for 20 file_is "/sys/class/infiniband/$DEV_A/ports/1/state" '*ACTIVE'
}

# perftest_runs PROGRAM [ARGUMENT]...: returns once packets arrive at the server.
perftest_runs() {
	local received=/sys/class/infiniband/$DEV_B/ports/1/hw_counters/rcvd_pkts before

	before=$(<"$received")
	perftest_start "$@" --run_infinitely -s 4096 -x 1 || return
	defer eval "kill -KILL $CLIENT_PID $SERVER_PID 2>/dev/null || true"
	wait_for 120 has_passed "$received" $((before + 500))
}

has_passed() {
	(($(<"$1") > $2))
}

# With 7 retries rxe never gives up, so its clients stall.
receiver_stops() {
	perftest_runs ib_send_bw -t 16 -r 16 && kill -STOP "$SERVER_PID" &&
		wait_for 120 records_find stalls pid="$CLIENT_PID"
}

server_crashes() {
	perftest_runs ib_write_bw -t 16 && kill -SEGV "$SERVER_PID" &&
		wait_for 120 records_find stalls pid="$CLIENT_PID"
}

# The server is the first to move its QP, so it takes side A.
wrong_gid_index() {
	MEETING_PORT=$((MEETING_PORT + 1))
	pick 4 9
	spawn ibv_rc_pingpong -g "$PICKED" -d "$DEV_A" -p "$MEETING_PORT" &>"$SCRATCH/server.log"
	SERVER_PID=$SPAWNED
	wait_for 120 server_listens || return
	ibv_rc_pingpong -g 1 -d "$DEV_B" -p "$MEETING_PORT" 127.0.0.1 &>"$SCRATCH/client.log"
	failure_comes cause=modify_refused
}

too_little_locked_memory() {
	chmod a+rw /dev/infiniband/*
	(ulimit -l 64 && exec setpriv --reuid 1001 ibv_rc_pingpong -d "$DEV_A" -s 1048576) &>/dev/null
	wait_for 60 device_events_are "$DEV_A" 'reg_mr_refused * refusal_id *'
}

fabric_up rxe
ulp_load
fault 'rxe: a peer never reached' never_reached_peer first_request_meets drop_everything
fault 'rxe: a peer gone silent' peer_went_silent stream_meets drop_everything
fault 'rxe: an MTU black hole' mtu_black_hole stream_meets drop_large
fault 'rxe: heavy loss' packet_loss stream_meets drop_many
fault 'rxe: a firewall from the start' rdma_blocked first_request_meets link_cut
fault 'rxe: a firewall in mid-stream' rdma_blocked stream_meets link_cut
fault 'rxe: a connect that is unanswered' never_reached_peer connect_meets drop_everything
fault 'rxe: the peer closes' peer_closed_first \
	connected_process_does server.destroy client.disconnected client.write=64 client.failure
fault 'rxe: the peer fails' peer_failed_first/bad_lkey \
	connected_process_does server.bad_lkey=512 server.sign client.write=64 client.failure
fault 'rxe: no receive' no_receive_posted connected_process_does client.send=64
fault 'rxe: a small receive' receive_too_small \
	connected_process_does server.receive=16 client.send=512
fault 'rxe: a bad rkey' bad_rkey connected_process_does client.bad_rkey=64
fault 'rxe: past the region' bad_rkey connected_process_does client.past_the_end=64
fault 'rxe: an overrun' cq_overrun process_does cq=4 "${CONNECTED[@]}" client.flood=32 client.event
fault 'rxe: refused' refused_by_peer process_does listen create request reject answered
fault "rxe: qperf's server is killed" peer_process_died qperf_server_is_killed
fault "rxe: perftest's server crashes" peer_process_died/process_died server_crashes
fault "rxe: perftest's receiver is stopped" slow_peer/process_stopped receiver_stops
fault 'rxe: a wrong GID index' bad_address wrong_gid_index
fault 'rxe: too little locked memory' resource_limit too_little_locked_memory
fault 'rxe: the address is removed' address_changed stream_meets lose_the_address
fault 'rxe: the route is removed' peer_went_silent stream_meets lose_the_route
fault 'rxe, a ULP: a peer never reached' never_reached_peer ulp_meets drop_everything
fault 'rxe, a ULP: a peer gone silent' peer_went_silent ulp_meets drop_everything 3
fault 'rxe, a ULP: heavy loss' packet_loss ulp_meets drop_many 3
fault 'rxe, a ULP: no receive' no_receive_posted ulp_does send
fault 'rxe, a ULP: a bad rkey' bad_rkey ulp_does bad_rkey
fault 'rxe, a ULP: an overrun' cq_overrun ulp_overruns
fault 'rxe: the link goes down' link_down stream_meets lose_the_link
fault 'rxe, a ULP: the link goes down' link_down ulp_meets lose_the_link 1
