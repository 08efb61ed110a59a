#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What watching for refusals costs a registration that succeeds. On the mlx5 model.

# shellcheck source=selftests/bench/lib.sh
source "${0%/*}/lib.sh"
# shellcheck source=selftests/lib/mlx5_model.sh
source "$SELFTESTS/lib/mlx5_model.sh"

REFUSE=$SCRATCH/refuse CYCLES=1000

# cycles COUNT [COMMAND...]: the command starts the program.
cycles() (
	ulimit -l 8192 && exec "${@:2}" "$REFUSE" "$DEV_A" "$1xcycle=4096" >/dev/null
)

# cost_of_cycle [COMMAND...]: the program's start is taken off.
cost_of_cycle() {
	local start

	cost_of cycles 1 "$@"
	start=$COST
	cost_of cycles $((CYCLES + 1)) "$@"
	COST=$(((COST - start) / CYCLES))
}

# measure NAME
measure() {
	local as_root

	cost_of_cycle
	as_root=$COST
	cost_of_cycle setpriv --reuid 1000
	row "$1" "$as_root" "$COST"
}

measure_all() {
	row "a page registered and deregistered" "no limit" "limited"
	for _ in 1 2 3; do
		measure "no module"
		must insmod "$QPERR_KO"
		must insmod "$COMPANION_KO"
		measure "ours, with the companion"
		must rmmod rdma_qperr_mlx5
		measure "ours alone"
		qperr_unload
	done
}

must cp "$SELFTESTS/programs/refuse/refuse" "$REFUSE"
model_up
must chmod a+rw /dev/infiniband/uverbs*
qperr_load
ulp_load
qperr_unload
check "registering memory" measure_all
