# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the benchmarks share. In a guest that counts instructions, a nanosecond is one of them.
# shellcheck disable=SC2034 # for the benchmarks

# shellcheck source=selftests/lib/lib.sh
source "${BASH_SOURCE[0]%/bench/lib.sh}/lib/lib.sh"

TRACING=/sys/kernel/tracing COST=0

settle_if_loaded() {
	[[ ! -d /sys/module/rdma_qperr ]] || wait_for 600 qperr_is_idle
}

# cost_of COMMAND...: sets $COST to all that the CPU did meanwhile, our worker included.
cost_of() {
	local start

	must ulp busy
	start=$ULP_REPLY
	expect "$@"
	settle_if_loaded
	must ulp busy
	COST=$((ULP_REPLY - start))
}

# row NAME VALUE...
row() {
	local line

	printf -v line '%-58s' "$1"
	diag "$line$(printf '%12s' "${@:2}")"
}

# With the module's file in memory, and with no debug information to read.
bench_prepare() {
	[[ -d $TRACING/events ]] || must mount -t tracefs none "$TRACING"
	must strip --strip-debug -o "$SCRATCH/rdma_qperr.ko" "$QPERR_KO"
	QPERR_KO=$SCRATCH/rdma_qperr.ko
	fabric_up rxe
	qperr_load
	ulp_load
	qperr_unload
}
