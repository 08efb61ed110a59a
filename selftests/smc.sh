#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# SMC-R: a clean close and a cut link.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/socket_ping.sh
source "$SELFTESTS/lib/socket_ping.sh"

fabric_up rxe
qperr_load
require_module smc
ping_start smc
ping_once
dmesg | tail; cat $DEBUGFS/*/qps; cat $DEBUGFS/*/records | grep smc; modprobe smc_diag
