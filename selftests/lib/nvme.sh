# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An NVMe target on side B of the fabric, and a host on side A.

NVME_NQN=nqn.2014-08.org.example:rdma-qperr NVME_PORT=4420
NVME_BACKING=$SCRATCH/namespace
# Set by nvme_connect: the controller's name, its folder in sysfs, and its disk.
NVME_CTRL='' NVME_SYSFS='' NVME_DISK=''
NVME_READER=''

NVMET_SUBSYSTEM=/sys/kernel/config/nvmet/subsystems/$NVME_NQN
NVMET_PORT=/sys/kernel/config/nvmet/ports/4791

# nvme_target_up [BLOCK_DEVICE]: by default it serves $NVME_BACKING, a 4 MiB file.
nvme_target_up() {
	local namespace=$NVMET_SUBSYSTEM/namespaces/1

	require_module nvmet_rdma nvme_rdma
	lockdep_exempt nvmet_config_sem
	[[ -d /sys/kernel/config/nvmet ]] || must mount -t configfs configfs /sys/kernel/config
	must mkdir "$NVMET_SUBSYSTEM" "$namespace" "$NVMET_PORT"
	defer rmdir "$NVMET_PORT" "$namespace" "$NVMET_SUBSYSTEM"
	if (($# == 0)); then
		must truncate -s 4M "$NVME_BACKING"
		must put "$namespace/buffered_io" 1
	fi
	must put "$NVMET_SUBSYSTEM/attr_allow_any_host" 1
	must put "$namespace/device_path" "${1:-$NVME_BACKING}"
	must put "$namespace/enable" 1
	must put "$NVMET_PORT/addr_trtype" rdma
	must put "$NVMET_PORT/addr_adrfam" ipv4
	must put "$NVMET_PORT/addr_traddr" "$ADDR_B"
	must put "$NVMET_PORT/addr_trsvcid" "$NVME_PORT"
	must ln -s "$NVMET_SUBSYSTEM" "$NVMET_PORT/subsystems/"
	defer rm -f "$NVMET_PORT/subsystems/$NVME_NQN"
}

# nvme_try_connect [OPTION=VALUE]...: what "nvme connect" writes, with one short I/O
# queue. Later options win: nr_io_queues=2, keep_alive_tmo=2, trsvcid=4421.
nvme_try_connect() {
	local fabrics request reply=''
	local options=(transport=rdma "traddr=$ADDR_B" "trsvcid=$NVME_PORT" "host_traddr=$ADDR_A"
		"nqn=$NVME_NQN" nr_io_queues=1 queue_size=16 reconnect_delay=1 "$@")

	printf -v request ,%s "${options[@]}"
	exec {fabrics}<>/dev/nvme-fabrics
	printf %s "${request#,}" >&"$fabrics" && read -r -u "$fabrics" reply
	exec {fabrics}>&-
	[[ $reply =~ instance=([0-9]+) ]] || return 1
	NVME_CTRL=nvme${BASH_REMATCH[1]}
	NVME_SYSFS=/sys/class/nvme/$NVME_CTRL
	defer nvme_disconnect "$NVME_CTRL"
}

# With multipath, the controller has a hidden nvme0c1n1 and the disk is nvme0n1.
nvme_find_disk() {
	local paths=("$NVME_SYSFS"/nvme*n1)

	[[ ${paths[0]##*/} =~ ^(nvme[0-9]+)(c[0-9]+)?n1$ ]] || return 1
	NVME_DISK=/dev/${BASH_REMATCH[1]}n1
	[[ -b $NVME_DISK && -e ${paths[0]}/queue/io_timeout ]]
}

# nvme_connect [OPTION=VALUE]...
nvme_connect() {
	must nvme_try_connect "$@"
	must poll_for 30 nvme_find_disk
}

# nvme_disconnect [CONTROLLER]
nvme_disconnect() {
	local sysfs=/sys/class/nvme/${1:-$NVME_CTRL}

	file_is "$sysfs/subsysnqn" "$NVME_NQN" || return 0
	# It may be going already.
	put "$sysfs/delete_controller" 1 2>/dev/null
	wait_for 60 test ! -e "$sysfs"
}

nvme_is_live() {
	file_is "$NVME_SYSFS/state" live
}

# nvme_io_timeout MILLISECONDS: for requests that start from now on.
nvme_io_timeout() {
	local paths=("$NVME_SYSFS"/nvme*n1)

	put "${paths[0]}/queue/io_timeout" "$1"
}

nvme_read_once() {
	dd if="$NVME_DISK" of=/dev/null bs=4k count="${1:-1}" iflag=direct status=none
}

nvme_read_until_stopped() {
	until [[ -s $SCRATCH/stop-reads ]]; do
		nvme_read_once 64 || return 1
	done
}

# Reads in the background until nvme_reads_stop, which fails if a read did.
nvme_reads_start() {
	: >"$SCRATCH/stop-reads"
	nvme_read_until_stopped &
	NVME_READER=$!
	defer nvme_reads_abandon
	must poll_for 30 nvme_reads_pass $(($(nvme_read_count) + 8))
}

nvme_reads_stop() {
	local reader=$NVME_READER

	NVME_READER=''
	put "$SCRATCH/stop-reads" yes
	wait "$reader"
}

# A read on a dead controller ends only when the controller does.
nvme_reads_abandon() {
	[[ $NVME_READER ]] || return 0
	put "$SCRATCH/stop-reads" yes
	nvme_disconnect "$NVME_CTRL"
	nvme_reads_stop || true
}

nvme_read_count() {
	local paths=("$NVME_SYSFS"/nvme*n1) reads

	read -r reads _ <"${paths[0]}/stat"
	echo "$reads"
}

# nvme_reads_pass COUNT: the disk has completed more reads than that.
nvme_reads_pass() {
	(($(nvme_read_count) > $1))
}

# Cuts the link under a read, and returns when the host has given up on the
# connection. The short timeout only saves time.
nvme_cut_link() {
	nvme_io_timeout 2000
	link_cut
	# Only one: with two on a queue, rxe's retry registers a region twice and fails the QP.
	[[ ${NVME_READER-} ]] || { nvme_read_once 2>/dev/null & }
	wait_for 60 file_is "$NVME_SYSFS/state" connecting
	nvme_io_timeout 30000
}

# Restores the link, and returns when the host has reconnected.
nvme_restore_link() {
	link_restore
	wait_for 90 nvme_is_live
}

# nvme_connect_refused PORT: the cheapest real failure. Nothing listens on PORT.
nvme_connect_refused() {
	! nvme_try_connect "trsvcid=$1" 2>/dev/null || fail "connected to port $1"
}
