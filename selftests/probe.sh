#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Probes, by hand and by the collector, of paths that are well and paths that are not.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

CONFIG=$SCRATCH/config UNUSED_ADDR=192.0.2.77
COUNTS='.probe | [.result, .rdma_answered, .small_answered, .full_answered] | join(" ")'

probe_client() {
	tool -j probe --config "$CONFIG" "$DEV_A/${SAW[client.qpn]}"
}

connection_up() {
	fault_start "${CONNECTED[@]}" client.exchange=64 pause client.exchange=64
	fault_paused
}

everything_on_record() {
	qperr_settle
	"$TOOL" -j list --all | jq -c 'map([.ifname, .lqpn, .status])'
	"$TOOL" -j incidents
}

probe_leaves_no_trace() {
	local before

	connection_up || return
	before=$(everything_on_record)
	probe_client && expect_answer "$COUNTS" 'reached 16 30 30'
	scoped rdma_is_blocked
	expect_equal "what is on record" "$(everything_on_record)" "$before"
	fault_resume && fault_finish
}

rdma_is_blocked() {
	link_cut
	probe_client && expect_answer "$COUNTS" 'ip_only 0 30 30'
}

# The peer answers every other ping.
ping_limit_is_no_loss() {
	link_drop icmp type echo-request numgen inc mod 2 == 1
	probe_client && expect_answer "$COUNTS" 'reached 16 15 15'
}

other_route_is_not_taken() {
	spare_netdev_up
	must ip link set qperr_c mtu 600
	must ip route add "$ADDR_B" dev qperr_c table 4790
	must ip rule add preference 5 iif lo to "$ADDR_B" lookup 4790
	defer ip rule delete preference 5
	probe_client && expect_answer "$COUNTS" 'reached 16 30 30'
}

collector_probes_while_the_fault_lasts() {
	fault_start timeout=12 retry=1 "${CONNECTED[@]}" client.exchange=64 pause client.write=64 client.sign
	fault_paused && link_cut && fault_resume && fault_finish || return
	qperr_settle
	PATH=/nonexistent tool collect --config "$CONFIG"
	link_restore
	probe_client && expect_answer "$COUNTS" 'reached 16 30 30'
	tool -j show --from "$SCRATCH/dumps" "$DEV_A/${SAW[client.qpn]}"
	expect_answer '.record | [.probe_rdma_sent, .probe_rdma_answered, .probe_leading] | join(" ")' '16 0 60'
	expect_match "the dump's probes" "$(tar -xOf "$SCRATCH"/dumps/* rdma-qperr/probes)" \
		'*probe_rdma_answered 0*probe_rdma_answered 16*'
}

addresses_get_a_table() {
	ANSWER=$("$TOOL" probe "$ADDR_B" "$UNUSED_ADDR")
	expect_equal "the exit status" $? 1
	expect_match "the table" "$(tr -s ' ' <<<"$ANSWER")" "No port * from $UNUSED_ADDR.*
$ADDR_B $DEV_A/1 $NETDEV_A $ADDR_A reached 16/16 30/30 30/30*
$UNUSED_ADDR $DEV_A/1 $NETDEV_A $ADDR_A unresolved 0/1 0/30 0/30*"
}

our_fault_is_not_the_peers_silence() {
	port_down
	probe_client && expect_answer '.probe | [.result, .rdma_sent, .pings_sent]' '\["not_tried",null,null\]'
	port_up
	wait_for 20 file_is "/sys/class/infiniband/$DEV_A/ports/1/state" '*ACTIVE'
	probe_client
	if [[ $(rdma resource show qp link "$DEV_A/1" lqpn 1) == *'state ERR'* ]]; then
		expect_answer '.probe | [.result, .rdma_problem] | join(" ")' 'not_tried *management QP*'
	else
		expect_answer .probe.result reached
	fi
}

on_rxe() {
	fabric_up rxe
	check "RoCE: a live QP's path, open and blocked, and no trace" scoped probe_leaves_no_trace
	check "a limit on pings hits both sizes alike" scoped ping_limit_is_no_loss
	check "pings leave by the QP's interface" scoped other_route_is_not_taken
	check "the collector's probe stands, and a later one is added" scoped collector_probes_while_the_fault_lasts
	check "addresses" addresses_get_a_table
	check "a fault of our own port is no silence" our_fault_is_not_the_peers_silence
}

on_siw() {
	fabric_up siw
	check "iWARP: a live QP's path, open and blocked, and no trace" scoped probe_leaves_no_trace
}

tool_prepare
qperr_load
printf '%s\n' "directory=$SCRATCH/dumps" source_timeout=60 >"$CONFIG"
scoped on_rxe
scoped on_siw
