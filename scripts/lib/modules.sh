# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Builds a copy of our modules, so that one checkout serves several kernels.

# build_modules DIR [VARIABLE=VALUE]...: for the selected kernel.
build_modules() (
	local out=$1 kbuild symvers

	shift
	shopt -s nullglob
	cd "$ROOT" || exit
	lock "$out/.lock"
	# What git ignores is a build product: neither copied nor deleted.
	rsync -rlcR --delete-after --ignore-missing-args --exclude-from=.gitignore \
		--filter=':- .gitignore' VERSION module selftests/modules "$out/"

	if [[ -f module/Makefile ]]; then
		kernel_make -s -C "$out/module" KDIR="$KERNEL_DIR/headers" "$@"
		symvers=$out/module/Module.symvers
	fi
	for kbuild in selftests/modules/*/Kbuild; do
		kernel_make -s -C "$KERNEL_DIR/headers" M="$out/${kbuild%/*}" \
			KBUILD_EXTRA_SYMBOLS="${symvers-}" "$@" modules
	done
)
