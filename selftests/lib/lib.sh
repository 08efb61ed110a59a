# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The one file that a test sources. It starts the KTAP output, and at exit undoes
# what the test set up, checks the kernel's log and sets the exit status.

set -u
export LC_ALL=C
PATH=$PATH:/usr/sbin:/sbin

SELFTESTS=${BASH_SOURCE[0]%/lib/lib.sh}
[[ $SELFTESTS == /* ]] || SELFTESTS=$PWD/$SELFTESTS
# Holds module/ and selftests/modules/, built for the running kernel.
BUILD=${RDMA_QPERR_BUILD:-$SELFTESTS/..}
# For the test's own files; removed at exit.
SCRATCH=/run/rdma_qperr-test.$$

# shellcheck source=selftests/lib/ktap.sh
source "$SELFTESTS/lib/ktap.sh"
# shellcheck source=selftests/lib/wait.sh
source "$SELFTESTS/lib/wait.sh"
# shellcheck source=selftests/lib/cleanup.sh
source "$SELFTESTS/lib/cleanup.sh"
# shellcheck source=selftests/lib/kernel_log.sh
source "$SELFTESTS/lib/kernel_log.sh"
# shellcheck source=selftests/lib/module.sh
source "$SELFTESTS/lib/module.sh"
# shellcheck source=selftests/lib/record.sh
source "$SELFTESTS/lib/record.sh"
# shellcheck source=selftests/lib/fabric.sh
source "$SELFTESTS/lib/fabric.sh"
# shellcheck source=selftests/lib/nvme.sh
source "$SELFTESTS/lib/nvme.sh"
# shellcheck source=selftests/lib/nfs.sh
source "$SELFTESTS/lib/nfs.sh"
# shellcheck source=selftests/lib/fault.sh
source "$SELFTESTS/lib/fault.sh"
# shellcheck source=selftests/lib/ulp.sh
source "$SELFTESTS/lib/ulp.sh"
# shellcheck source=selftests/lib/tool.sh
source "$SELFTESTS/lib/tool.sh"

finish_test() {
	local status=$?

	# A child that is killed just after the fork still has this trap.
	((BASHPID == $$)) || return 1
	trap '' INT TERM
	trap - EXIT
	if ((status != 0)) && [[ -z $KTAP_STOPPED ]]; then
		ktap_result "not ok" "the test ended early, with status $status"
	fi
	run_deferred || ktap_result "not ok" "cleaning up"
	if ((KTAP_PASSED + KTAP_FAILED)); then
		check "the kernel reported no problem" expect_healthy_kernel
	fi
	ktap_finish
}

ktap_start
if ((EUID != 0)); then
	skip "${0##*/}" "needs root"
	ktap_finish
fi
# Older kernels give processes too little to register memory with.
ulimit -l unlimited
kernel_log_open
trap finish_test EXIT
trap 'exit 130' INT
trap 'exit 143' TERM
must mkdir "$SCRATCH"
defer rm -rf --one-file-system "$SCRATCH"
