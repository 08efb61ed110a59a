#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The hooks for OFED's openibd, under a stand-in that runs them in the same order.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

DUMPS=$SCRATCH/dumps

# Like the real one, it checks that it may stop only after its first hook has run.
write_openibd() {
	install /dev/stdin "$SCRATCH/openibd" <<-'EOF'
		#!/bin/sh
		/etc/infiniband/pre-stop-hook.sh
		ls /sys/module/ib_core/holders
		[ "$1" != refuse ] || exit 1
		/etc/infiniband/post-start-hook.sh
		[ -d /sys/module/rdma_qperr ]
	EOF
}

# openibd restart|refuse: sets $ANSWER to what held the RDMA core in between.
openibd() {
	ANSWER=$(PATH=${TOOL%/*}:$PATH "$SCRATCH/openibd" "$1")
}

restart_saves_unloads_and_loads() {
	local dumps

	ulp_fail 1
	qperr_settle
	expect openibd restart
	expect_match "the holders" "$ANSWER" '*rdma_rxe*'
	expect_not grep rdma_qperr <<<"$ANSWER"
	dumps=("$DUMPS"/*-openibd.tar.gz)
	tool -j list --from "${dumps[0]}"
	expect_answer 'map(.status) | index("failed") != null' true
	expect grep -q '^status: live' <(tar -xOf "${dumps[0]}" rdma-qperr/others)
}

refusal_loads_it_again() {
	local load_id

	load_id=$(<"$STATS/load_id")
	expect_not openibd refuse
	expect_not grep rdma_qperr <<<"$ANSWER"
	wait_for 30 test -d "$COUNTERS/$DEV_A" || return
	expect test "$(<"$STATS/load_id")" != "$load_id"
}

[[ ${RDMA_QPERR_KERNEL-} ]] || skip_all "it changes /etc, and so runs only in a guest"
tool_prepare
must mkdir -p /etc/infiniband /etc/modprobe.d
defer rm -r /etc/infiniband /etc/modprobe.d/rdma_qperr.conf /etc/rdma-qperr.conf
touch /etc/infiniband/openib.conf
echo "install rdma_qperr insmod $QPERR_KO" >/etc/modprobe.d/rdma_qperr.conf
echo "directory = $DUMPS" >/etc/rdma-qperr.conf
must "$SELFTESTS/../packaging/dkms/openibd-setup" add
must write_openibd
fabric_up rxe
qperr_load
ulp_load
check "a restart saves the records, unloads, and loads again" restart_saves_unloads_and_loads
check "if openibd refuses to stop, the module comes back" refusal_loads_it_again
