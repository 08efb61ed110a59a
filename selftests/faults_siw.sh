#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A process's connections fail in every way, on iWARP.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"
# shellcheck source=selftests/lib/fault_table.sh
source "$SELFTESTS/lib/fault_table.sh"

fabric_up siw
qperr_load
check_fault_table
check "the completion probe is armed only for a process" probe_is_armed_on_demand siw_sqe_complete
