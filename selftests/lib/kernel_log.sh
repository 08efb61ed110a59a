# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the kernel logged during the test.

KERNEL_LOG=() KERNEL_LOG_MARK=0 LOG_LINES=()

KERNEL_PROBLEMS='WARNING:|BUG:|kernel BUG at|Oops|KASAN|UBSAN|general protection fault'
KERNEL_PROBLEMS+='|INFO: (task .* blocked|rcu|trying to register)|ODEBUG:|refcount_t:'
KERNEL_PROBLEMS+='|list_(add|del) corruption|suspected memory leak|Call Trace:'

# The shell cannot read /dev/kmsg, which refuses short reads.
read_kmsg() {
	exec dd iflag=nonblock bs=8k <&"$KMSG_FD" 2>/dev/null
}

kernel_log_open() {
	exec {KMSG_FD}</dev/kmsg
	(read_kmsg >/dev/null)
}

# Appends the new messages to KERNEL_LOG, without their prefixes.
kernel_log_update() {
	local line IFS=$'\n' -

	set -f
	for line in $(read_kmsg); do
		[[ $line == ' '* ]] || KERNEL_LOG+=("${line#*;}")
	done
}

# Makes log_find and expect_log_count ignore everything so far.
log_mark() {
	kernel_log_update
	KERNEL_LOG_MARK=${#KERNEL_LOG[@]}
}

# log_find GLOB: sets LOG_LINES to the messages that match; fails if none does.
log_find() {
	local line

	kernel_log_update
	LOG_LINES=()
	for line in "${KERNEL_LOG[@]:KERNEL_LOG_MARK}"; do
		# shellcheck disable=SC2053 # it is a pattern
		[[ $line != $1 ]] || LOG_LINES+=("$line")
	done
	((${#LOG_LINES[@]}))
}

# expect_log_count COUNT GLOB
expect_log_count() {
	local IFS=$'\n'

	log_find "$2"
	((${#LOG_LINES[@]} == $1)) ||
		fail "${#LOG_LINES[@]} log lines match '$2', expected $1; the log:" \
			"${KERNEL_LOG[*]:KERNEL_LOG_MARK}"
}

# An object is reported only once two scans have found it unreferenced.
expect_no_leaks() {
	local kmemleak=/sys/kernel/debug/kmemleak leaks

	[[ -w $kmemleak ]] && put "$kmemleak" scan 2>/dev/null || return 0
	# kmemleak passes over objects younger than five seconds.
	pause 5
	put "$kmemleak" scan
	leaks=$(<"$kmemleak")
	put "$kmemleak" clear
	[[ -z $leaks ]] || fail "kmemleak:"$'\n'"$leaks"
}

expect_healthy_kernel() {
	local i IFS=$'\n'

	expect_no_leaks
	kernel_log_update
	if [[ -e /proc/lockdep_stats ]] && ! grep -q 'debug_locks: *1' /proc/lockdep_stats; then
		fail "lockdep has stopped checking, as it does after its first report"
	fi
	[[ ${KERNEL_LOG[*]} =~ $KERNEL_PROBLEMS ]] || return 0
	for i in "${!KERNEL_LOG[@]}"; do
		[[ ${KERNEL_LOG[i]} =~ $KERNEL_PROBLEMS ]] && break
	done
	fail "${KERNEL_LOG[*]:(i > 3 ? i - 3 : 0):100}"
}
