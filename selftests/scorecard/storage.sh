#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The scorecard's faults of NVMe and NFS, on rxe.
# deps: mlx5 scorecard
# timeout: 3000

# shellcheck source=selftests/scorecard/lib.sh
source "${0%/*}/lib.sh"

nvme_target_stops() {
	nvme_connect keep_alive_tmo=30 reconnect_delay=300
	must rm "$NVMET_PORT/subsystems/$NVME_NQN"
	defer ln -s "$NVMET_SUBSYSTEM" "$NVMET_PORT/subsystems/"
	failure_comes owner=nvme_rdma queue=1 destroyed=yes
}

# IP prefers an interface on which large packets do not pass. The QP stays on its own.
better_route_elsewhere() {
	spare_netdev_up
	must ip -batch - <<-EOF
		link set qperr_c mtu 576
		route add $ADDR_B dev $NETDEV_A src $ADDR_A table 4791 metric 100
		route replace $ADDR_B dev qperr_c table 4791
	EOF
	defer ip route delete "$ADDR_B" dev "$NETDEV_A" table 4791 metric 100
}

always_limit_pings() {
	[[ $NOISE == limit_pings ]] || limit_pings
}

lose_the_address() {
	defer ip address add "$ADDR_A/24" dev "$NETDEV_A"
	ip address delete "$ADDR_A/24" dev "$NETDEV_A"
}

# Side A's device moves onto a bond, whose second interface leads nowhere.
bond_up() {
	require_module bonding
	spare_netdev_up
	must device_remove "$DEV_A"
	must ip -batch - <<-EOF
		link add qperr_bond address $MAC_A type bond mode active-backup
		address flush dev $NETDEV_A
		link set $NETDEV_A down
		link set qperr_c down
		link set $NETDEV_A master qperr_bond
		link set qperr_c master qperr_bond
		address add $ADDR_A/24 dev qperr_bond
	EOF
	defer ip link delete qperr_bond
	defer eval "NETDEV_A=$NETDEV_A"
	NETDEV_A=qperr_bond
	put "/proc/sys/net/ipv4/conf/$NETDEV_A/rp_filter" 0
	put "/proc/sys/net/ipv4/conf/$NETDEV_A/accept_local" 1
	must port_up
	must device_add "$DEV_A" rxe "$NETDEV_A"
}

fail_over() {
	put /sys/class/net/qperr_bond/bonding/active_slave qperr_c
}

nvme_faults() {
	nvme_target_up "$HUNG_DISK"
	fault 'NVMe: no listener' no_listener nvme_is_refused trsvcid=$((5000 + RANDOM % 1000))
	fault 'NVMe: a wrong NQN' refused_by_peer nvme_is_refused "nqn=$NVME_NQN-$RANDOM"
	fault 'NVMe: a host that is not allowed' refused_by_peer host_is_not_allowed
	fault 'NVMe: the target stops' peer_closed_first nvme_target_stops
	fault 'NVMe: a cut link' peer_went_silent nvme_meets drop_everything
	fault 'NVMe: a firewall' rdma_blocked nvme_meets link_cut
	fault 'NVMe: an MTU black hole' mtu_black_hole nvme_meets drop_large
	fault 'NVMe: a hung disk' slow_peer nvme_meets hang_disk
	fault 'NVMe: a hung disk, and a limit on pings' slow_peer nvme_meets always_limit_pings hang_disk
	fault 'NVMe: a hung disk, and a better route' slow_peer nvme_meets better_route_elsewhere hang_disk
	fault 'NVMe: the address is removed' address_changed nvme_meets lose_the_address
}

nfs_meets() {
	nfs_mount soft,timeo=20,retrans=1
	put "$NFS_MOUNT/file" before
	"$1" || return
	dd if=/dev/zero of="$NFS_MOUNT/file" bs=512 count=1 oflag=direct conv=notrunc &>/dev/null &
	failure_comes owner=rpcrdma
}

freeze_export() {
	must fsfreeze -f "$NFS_EXPORT"
	defer fsfreeze -u "$NFS_EXPORT"
}

nfs_faults() {
	must mkfs.ext4 -qF "$HUNG_DISK"
	NFS_FILE_SYSTEM=ext4 NFS_DISK=$HUNG_DISK nfs_server_up
	fault 'NFS: a soft mount, and a cut link' peer_went_silent nfs_meets drop_everything
	fault 'NFS: a soft mount, and a frozen server' slow_peer nfs_meets freeze_export
}

bond_faults() {
	bond_up
	nvme_target_up
	fault 'NVMe: a bond fails over' address_changed nvme_meets fail_over
}

fabric_up rxe
hangable_disk_up
scoped nvme_faults
scoped nfs_faults
scoped bond_faults
