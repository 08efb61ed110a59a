#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: guest.sh client|server
# One end of selftests/merge/run.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/../lib/lib.sh"

IGNORE_PINGS=/proc/sys/net/ipv4/icmp_echo_ignore_all

# set_up ADDRESS CLOCK
set_up() {
	must put "$IGNORE_PINGS" 1
	must date -s "$2" >/dev/null
	require_module virtio_net rdma_rxe rdma_ucm
	must ip address add "$1/24" dev eth0
	must ip link set eth0 up
	must device_add rxe0 rxe eth0
	qperr_load
}

# It answers pings once it listens.
server() {
	set_up "$ADDR_B" '+3 hours'
	fault_start rnr=7 listen accept server.receive=64 server.answered server.outcome server.bad_lkey=512 \
		server.failure server.disconnected server.disconnect
	wait_for 60 file_is "$FAULT_LOG" '*listening*' && put "$IGNORE_PINGS" 0
	fault_finish
}

client() {
	set_up "$ADDR_A" '-2 days'
	wait_for 120 busybox ping -q -c 1 -W 1 "$ADDR_B" >/dev/null
	fault_run timeout=17 retry=3 rnr=7 create request answered exchange=64 send=8 stream=64 disconnect \
		disconnected && expect_equal "the status" "${SAW[client.wc]-}" 12
}

[[ ${RDMA_QPERR_KERNEL-} ]] || skip_all "it sets the clock, and so runs only in a guest"
must put /proc/sys/kernel/hostname "$1"
check "the $1's QP fails" "$1"
check "its dump is saved" tool dump -o "$RESULTS/dump.tar.gz"
