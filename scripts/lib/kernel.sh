# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A kernel by name: its recipe, its place in the cache, and building against it.

# shellcheck source=scripts/lib/archive.sh
source "$ROOT/scripts/lib/archive.sh"

# select_kernel NAME: reads the recipe in scripts/kernels/ and sets $KERNEL_DIR.
# shellcheck disable=SC2034 # for the scripts that source this file
select_kernel() {
	local recipes=("$ROOT"/scripts/kernels/*.conf)

	recipes=("${recipes[@]##*/}")
	[[ -f $ROOT/scripts/kernels/$1.conf ]] ||
		die "no kernel '$1'; choose from: ${recipes[*]%.conf}"
	SUITE=bookworm FLAVOUR=amd64 SERIES='' OLDER_THAN='' CONFIG='' OWN_TOOLCHAIN=''
	# shellcheck source=/dev/null
	source "$ROOT/scripts/kernels/$1.conf"
	KERNEL_DIR=$CACHE/kernels/$1
}

fetch_toolchain() {
	local packages

	say "fetching the compiler of Debian $SUITE"
	archive_update
	mapfile -t packages < <(archive apt-get -s --no-install-recommends install \
		gcc make libc6-dev libelf1t64 libdw1t64 libssl3t64 bash dash coreutils \
		diffutils findutils grep sed mawk kmod | awk '$1 == "Inst" { print $2 }')
	archive_unpack "$1" "${packages[@]}"
	ln -s mawk "$1/usr/bin/awk"
	mkdir -p "$1"/{dev,proc,tmp}
}

# kernel_make ARGUMENT...: make, with a compiler that suits the kernel. The
# caller's own make flags and variables are not for kbuild.
kernel_make() {
	local make=(env -u MAKEFLAGS -u MAKELEVEL make --no-print-directory -j"$JOBS" "$@")
	local toolchain=$CACHE/toolchains/$SUITE

	if [[ -z $OWN_TOOLCHAIN ]]; then
		"${make[@]}"
		return
	fi
	once "$toolchain" fetch_toolchain "$toolchain"
	"$ROOT/scripts/vm/chroot" "$toolchain" "${make[@]}"
}
