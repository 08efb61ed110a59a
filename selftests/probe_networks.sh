#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A probe follows its port into a VRF or a network namespace, and works over IPv6.
# long: it sets up three networks

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

NAMESPACE=qperr_probe

# expect_row FILTER "RESULT SMALL FULL"
expect_row() {
	expect_answer "$1"' | [.result, .small_answered, .full_answered] | join(" ")' "$2"
}

# Each end is in a VRF of its own. rxe takes no packet from a VRF, so only the pings can answer.
in_vrfs() {
	modprobe -q vrf || { skip_case "needs the module vrf" && return; }
	must ip -batch - <<-EOF
		link add qperr_vrf_a up type vrf table 4791
		link add qperr_vrf_b up type vrf table 4792
		link add $NETDEV_A address $MAC_A type veth peer name $NETDEV_B address $MAC_B
		link set $NETDEV_A master qperr_vrf_a up
		link set $NETDEV_B master qperr_vrf_b up
		address add $ADDR_A/24 dev $NETDEV_A
		address add $ADDR_B/24 dev $NETDEV_B
		neighbour replace $ADDR_B dev $NETDEV_A lladdr $MAC_B nud reachable
		neighbour replace $ADDR_A dev $NETDEV_B lladdr $MAC_A nud reachable
	EOF
	defer ip link delete qperr_vrf_a
	defer ip link delete qperr_vrf_b
	defer ip link delete "$NETDEV_A"
	must device_add rxe_a rxe "$NETDEV_A"
	ANSWER=$("$TOOL" -j probe "$ADDR_B")
	expect_row '.[0]' 'ip_only 30 30'
}

in_a_namespace() {
	local inside=(nsenter "--net=/run/netns/$NAMESPACE")

	must ip netns add "$NAMESPACE"
	defer ip netns delete "$NAMESPACE"
	must "${inside[@]}" ip -batch - <<-EOF
		link set lo up
		link add $NETDEV_A up type veth peer name $NETDEV_B
		link set $NETDEV_B up
		address add $ADDR_A/24 dev $NETDEV_A
		address add $ADDR_B/24 dev $NETDEV_B
		neighbour replace $ADDR_B dev $NETDEV_A lladdr $MAC_B nud permanent
	EOF
	DEV_A=siw_a DEV_B=siw_b
	must "${inside[@]}" rdma link add "$DEV_A" type siw netdev "$NETDEV_A"
	defer device_remove "$DEV_A"
	must "${inside[@]}" rdma link add "$DEV_B" type siw netdev "$NETDEV_B"
	defer device_remove "$DEV_B"
	spawn "${inside[@]}" "$FAULT" "from=$ADDR_A" "to=$ADDR_B" "${CONNECTED[@]}" pause >"$FAULT_LOG" 2>&1
	fault_paused || return
	tool -j probe "$DEV_A/${SAW[client.qpn]}"
	expect_row .probe 'reached 30 30'
}

over_ipv6() {
	[[ -d /proc/sys/net/ipv6 ]] || { skip_case "needs IPv6" && return; }
	fabric_up rxe
	must ip address add fe80::a/64 dev "$NETDEV_A" nodad
	must ip address add fe80::b/64 dev "$NETDEV_B" nodad
	wait_for 20 grep -qs '^fe80.*000b$' "/sys/class/infiniband/$DEV_B/ports/1/gids/"{0..7}
	tool -j probe fe80::b
	expect_row '.[0]' 'reached 30 30'
}

tool_prepare
require_module veth rdma_rxe siw rdma_ucm
qperr_load
check "a port in a VRF" scoped in_vrfs
check "a QP in a network namespace" scoped in_a_namespace
check "a link-local address" scoped over_ipv6
