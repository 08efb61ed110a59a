# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Two software RDMA devices on a veth pair, and faults between them. Clients use
# side A and servers side B.
# shellcheck disable=SC2034 # for the tests

NETDEV_A=qperr_a ADDR_A=192.0.2.1 MAC_A=02:00:00:00:00:0a DEV_A=''
NETDEV_B=qperr_b ADDR_B=192.0.2.2 MAC_B=02:00:00:00:00:0b DEV_B=''
LINK_IS_FAULTY=''

# receive_on NETDEV CPU: veth queues a packet on its sender's CPU, so a sender that moves
# can overtake itself. A cable keeps the order, and rxe's retries are not safe.
receive_on() {
	local steering=/sys/class/net/$1/queues/rx-0/rps_cpus

	[[ ! -e $steering || ! -d /sys/devices/system/cpu/cpu1 ]] || must put "$steering" $((1 << $2))
}

# Both addresses are local, so the local table would send traffic over lo, where
# no fault can reach it. These rules go in front of that table.
network_up() {
	local netdev

	require_command ip
	require_module veth
	must ip link add "$NETDEV_A" address "$MAC_A" type veth peer name "$NETDEV_B" address "$MAC_B"
	defer network_down
	put_for_now /proc/sys/net/ipv4/conf/all/rp_filter 0
	for netdev in "$NETDEV_A" "$NETDEV_B"; do
		put "/proc/sys/net/ipv4/conf/$netdev/rp_filter" 0
		put "/proc/sys/net/ipv4/conf/$netdev/accept_local" 1
		[[ ! -d /proc/sys/net/ipv6 ]] || must ip link set "$netdev" addrgenmode none
	done
	receive_on "$NETDEV_A" 0
	receive_on "$NETDEV_B" 1
	must ip -batch - <<-EOF
		address add $ADDR_A/24 dev $NETDEV_A
		address add $ADDR_B/24 dev $NETDEV_B
		rule add preference 100 lookup local
		rule delete preference 0
		rule add preference 10 iif lo to $ADDR_B lookup 4791
		rule add preference 11 iif lo to $ADDR_A lookup 4792
	EOF
	must port_up
}

network_down() {
	ip -force -batch - <<-EOF
		rule add preference 0 lookup local
		rule delete preference 100 lookup local
		rule delete preference 10 lookup 4791
		rule delete preference 11 lookup 4792
		link delete $NETDEV_A
	EOF
}

# qperr_c, an interface that the fabric's routes and faults do not touch.
spare_netdev_up() {
	must ip link add qperr_c up type veth peer name qperr_d
	defer ip link delete qperr_c
	must ip link set qperr_d up
}

# port_down [NETDEV]: takes side A's interface down, or the one named; the other side
# only loses its carrier. Recent rxe moves every QP on the interface to ERR, its
# management QP too, and that device cannot connect again until it is re-added.
port_down() {
	ip link set "${1:-$NETDEV_A}" down
}

# Over veth an ARP reply can arrive before rdma_cm waits for it, and a connect then
# sits out its whole timeout. Known neighbours avoid that.
port_up() {
	ip -batch - <<-EOF
		link set $NETDEV_A up
		link set $NETDEV_B up
		route replace $ADDR_B dev $NETDEV_A src $ADDR_A table 4791
		route replace $ADDR_A dev $NETDEV_B src $ADDR_B table 4792
		neighbour replace $ADDR_B dev $NETDEV_A lladdr $MAC_B nud reachable
		neighbour replace $ADDR_A dev $NETDEV_B lladdr $MAC_A nud reachable
	EOF
}

# device_add NAME rxe|siw NETDEV
device_add() {
	rdma link add "$1" type "$2" netdev "$3" || return 1
	defer device_remove "$1"
	wait_for 20 file_is "/sys/class/infiniband/$1/ports/1/state" '*ACTIVE'
}

# device_remove NAME
device_remove() {
	[[ ! -e /sys/class/infiniband/$1 ]] || rdma link delete "$1"
}

# fabric_up [rxe|siw]: makes $DEV_A and $DEV_B, such as rxe_a and rxe_b.
fabric_up() {
	local driver=${1:-rxe}

	require_command rdma
	require_module "${driver/rxe/rdma_rxe}" rdma_ucm
	network_up
	DEV_A=${driver}_a DEV_B=${driver}_b
	must device_add "$DEV_A" "$driver" "$NETDEV_A"
	must device_add "$DEV_B" "$driver" "$NETDEV_B"
}

# Needs rds_rdma.
rds_ping() {
	timeout 120 "$SELFTESTS/programs/rds_ping/rds_ping" "$ADDR_A" "$ADDR_B"
}

# link_drop [MATCH]: silently drops packets that match the nftables expression, as
# they are received. The ports stay up. A drop on transmit is a different fault.
link_drop() {
	require_command nft
	[[ $LINK_IS_FAULTY ]] || defer link_restore
	must nft -f - <<-EOF
		table inet rdma_qperr {
			chain faults {
				type filter hook prerouting priority -300
				iifname { "$NETDEV_A", "$NETDEV_B" } $* drop
			}
		}
	EOF
	LINK_IS_FAULTY=yes
}

# Drops RDMA traffic in both directions; a ping still passes.
link_cut() {
	if [[ $DEV_A == siw* ]]; then
		link_drop meta l4proto tcp
	else
		link_drop udp dport 4791
	fi
}

link_restore() {
	[[ $LINK_IS_FAULTY ]] || return 0
	LINK_IS_FAULTY=''
	nft delete table inet rdma_qperr
}
