#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The lint of layers, on a small tree that is made for it.

# shellcheck source=scripts/lib/common.sh
source "${0%/*}/../../scripts/lib/common.sh"
# shellcheck source=scripts/lib/tap.sh
source "$ROOT/scripts/lib/tap.sh"

# include_gives FILE INCLUDE OUTPUT_GLOB
include_gives() {
	local output status=0

	install -D /dev/stdin "$1" <<<"#include $2"
	output=$("$ROOT/scripts/check-layers" "$1") || status=$?
	echo "status $status: $output"
	# shellcheck disable=SC2053 # it is a pattern
	[[ $status:$output == $3 ]]
}

tree=$(mktemp -d)
trap 'rm -r "$tree"' EXIT
cd "$tree"
for file in module/{record/live.h,hooks/verbs.h,worker.h,acme/Kbuild} tool/report/qp.h; do
	install -D /dev/null "$file"
done

tap_start
tap_step "down passes" include_gives module/capture/a.c '"record/live.h"' 0:
tap_step "up fails" include_gives module/capture/a.c '"hooks/verbs.h"' '1:*a.c:1: *later layer'
tap_step "in angle brackets too" include_gives module/base/a.h '<record/live.h>' '1:*later layer'
tap_step "to the top level too" include_gives module/hooks/a.c '"worker.h"' '1:*later layer'
tap_step "in the tool too" include_gives tool/input/log/a.c '"report/qp.h"' '1:*later layer'
tap_step "the tool sees no record" include_gives tool/report/a.c '"record/live.h"' '1:*later*'
tap_step "a companion sees no record" include_gives module/acme/a.c '"record/live.h"' '1:*later*'
tap_step "a relative path fails" include_gives module/base/a.c '"../worker.h"' '1:*from the top*'
tap_step "an unknown folder fails" include_gives tool/misc/a.c '<stdio.h>' '1:*in no layer'
tap_finish
