# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Shared by every script: where things are, messages and locks.

set -euo pipefail

ROOT=$(realpath "${BASH_SOURCE[0]%/*}/../..")
CACHE=$(realpath -m "${RDMA_QPERR_CACHE:-$HOME/.cache/rdma_qperr}")
# shellcheck disable=SC2034 # for the scripts that source this file
readonly ROOT CACHE DEFAULT_KERNEL=6.12 JOBS=${JOBS:-$(nproc)}
PATH=$PATH:/usr/sbin:/sbin

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit 1
}

# Prints the comment that follows the script's SPDX line.
usage() {
	sed -n '3,/^$/s/^# \?//p' "$0" >&2
	exit 2
}

# lock FILE [--shared]: waits for a lock, and holds it until this (sub)shell exits.
lock() {
	local fd

	mkdir -p "${1%/*}"
	exec {fd}>"$1"
	flock -n "${@:2}" "$fd" && return
	say "waiting for another process that holds $1"
	flock "${@:2}" "$fd"
}

# once DIR COMMAND...: has COMMAND fill an empty DIR, unless an earlier run
# finished doing so. Kernel trees record their own path, so a stamp marks the
# end where a rename would otherwise.
once() {
	local dir=$1

	shift
	[[ -e $dir/.ready ]] && return
	(
		lock "$dir.lock"
		[[ -e $dir/.ready ]] && exit
		rm -rf "$dir"
		mkdir -p "$dir"
		"$@" >&2
		touch "$dir/.ready"
	)
}
