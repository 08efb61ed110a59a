# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Real programs and protocols on two adapters of the model, after "model_up adapters=2".
# Clients use side A and servers side B, so nvme.sh and nfs.sh work after ipoib_up.
# shellcheck disable=SC2034 # for the tests

# Of the last pair of programs. Their output is in $SCRATCH/server.log and client.log.
SERVER_PID='' CLIENT_PID='' MEETING_PORT=18600

# Gives the adapters $ADDR_A and $ADDR_B, routed over the subnet as network_up does
# over veth. It takes the place of fabric_up.
ipoib_up() {
	local netdevs netdev

	require_command ip
	[[ -d /sys/module/ib_ipoib ]] || defer module_unload ib_ipoib
	require_module ib_ipoib
	netdevs=(/sys/class/infiniband/{"$DEV_A","$DEV_B"}/device/net/*)
	NETDEV_A=${netdevs[0]##*/} NETDEV_B=${netdevs[1]##*/}
	put_for_now /proc/sys/net/ipv4/conf/all/rp_filter 0
	for netdev in "$NETDEV_A" "$NETDEV_B"; do
		must put "/proc/sys/net/ipv4/conf/$netdev/rp_filter" 0
		must put "/proc/sys/net/ipv4/conf/$netdev/accept_local" 1
		# Both hear every ARP request, and both own every address.
		must put "/proc/sys/net/ipv4/conf/$netdev/arp_ignore" 1
	done
	defer ipoib_down
	must ip -batch - <<-EOF
		rule add preference 100 lookup local
		rule delete preference 0
		rule add preference 10 iif lo to $ADDR_B lookup 4791
		rule add preference 11 iif lo to $ADDR_A lookup 4792
		address add $ADDR_A/24 dev $NETDEV_A
		address add $ADDR_B/24 dev $NETDEV_B
		link set $NETDEV_A up
		link set $NETDEV_B up
		route add $ADDR_B dev $NETDEV_A src $ADDR_A table 4791
		route add $ADDR_A dev $NETDEV_B src $ADDR_B table 4792
	EOF
	must poll_for 60 file_is "/sys/class/net/$NETDEV_A/carrier" 1
	must poll_for 60 file_is "/sys/class/net/$NETDEV_B/carrier" 1
}

ipoib_down() {
	ip -force -batch - <<-EOF
		rule add preference 0 lookup local
		rule delete preference 100 lookup local
		rule delete preference 10 lookup 4791
		rule delete preference 11 lookup 4792
	EOF
}

# ipoib_mode datagram|connected
ipoib_mode() {
	put "/sys/class/net/$NETDEV_A/mode" "$1" && put "/sys/class/net/$NETDEV_B/mode" "$1"
}

# Waits for an answer from side B.
ipoib_ping() {
	require_command ping
	ping -q -c 1 -w 60 "$ADDR_B" >/dev/null
}

server_listens() {
	local port

	printf -v port %04X "$MEETING_PORT"
	[[ $(cat /proc/net/tcp*) == *:$port\ +(0):0000\ 0A* ]] || ! kill -0 "$SERVER_PID" 2>/dev/null
}

# programs_start DEVICE_FORMAT COMMAND...: a server and its client, which meet over
# TCP on the port of -p. The format makes one more argument from each side's device.
# shellcheck disable=SC2059 # it is the format
programs_start() {
	local server client

	require_command "$2"
	MEETING_PORT=$((MEETING_PORT + 1))
	printf -v server -- "$1" "$DEV_B"
	printf -v client -- "$1" "$DEV_A"
	spawn "${@:2}" "$server" -p "$MEETING_PORT" >"$SCRATCH/server.log" 2>&1
	SERVER_PID=$SPAWNED
	wait_for 120 server_listens || return
	spawn "${@:2}" "$client" -p "$MEETING_PORT" 127.0.0.1 >"$SCRATCH/client.log" 2>&1
	CLIENT_PID=$SPAWNED
}

# Waits for both, which must succeed.
programs_finish() {
	wait "$CLIENT_PID" && wait "$SERVER_PID" && return
	fail "the programs failed:"$'\n'"$(tail -n 20 "$SCRATCH"/{client,server}.log)"
}

# pingpong_start rc|ud|srq [ARGUMENT]...: rdma-core's examples.
pingpong_start() {
	programs_start -d%s "ibv_$1_pingpong" "${@:2}"
}

# perftest_start PROGRAM [ARGUMENT]...: such as ib_send_bw.
perftest_start() {
	programs_start -d%s "$1" --CPU-freq "${@:2}"
}

# on_ucx_device ARGUMENT... DEVICE -p PORT [HOST]
on_ucx_device() {
	local argument arguments=()

	for argument; do
		if [[ $argument == UCX_NET_DEVICES=* ]]; then
			export "${argument?}"
		else
			arguments+=("$argument")
		fi
	done
	UCX_TLS=${UCX_TLS:-rc_x,ud_v} exec ucx_perftest "${arguments[@]}"
}

# ucx_start [ARGUMENT]...: ucx_perftest, whose RC QPs are DEVX.
ucx_start() {
	require_command ucx_perftest
	programs_start UCX_NET_DEVICES=%s:1 on_ucx_device "$@"
}
