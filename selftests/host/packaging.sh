#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Installing, on hosts that are unlike this one. Each is a mount namespace with a real DKMS, and
# with headers whose "compiler" only notes what it was given. No module can be loaded there.

# shellcheck source=scripts/lib/common.sh
source "${0%/*}/../../scripts/lib/common.sh"
# shellcheck source=scripts/lib/tap.sh
source "$ROOT/scripts/lib/tap.sh"

VERSION=$(<"$ROOT/VERSION") RELEASE=$(uname -r)
OFED=/usr/src/ofa_kernel/$(uname -m) HOOKS=/etc/infiniband

put() {
	printf '%s\n' "${@:2}" | install -D /dev/stdin "$1"
}

# has TEXT GLOB
has() {
	# shellcheck disable=SC2053 # it is a pattern
	[[ $1 == *$2* ]]
}

# fails_with GLOB COMMAND...
fails_with() {
	local output

	! output=$("${@:2}" 2>&1) && has "$output" "$1"
}

enter_host() {
	local folder

	mount -t tmpfs tmpfs "$1"
	cd "$1"
	for folder in usr etc; do
		mkdir "$folder" "$folder.work"
		mount -t overlay -o "lowerdir=/$folder,upperdir=$folder,workdir=$folder.work" overlay "/$folder"
	done
	for folder in /sys /run /usr/{src,local} /lib/modules /var/lib/dkms /etc/{dkms,infiniband,udev}; do
		mkdir -p "$folder"
		mount -t tmpfs tmpfs "$folder"
	done
	# fake-module FILE FIELD=VALUE...
	# shellcheck disable=SC2016 # it is a script
	put /usr/local/bin/fake-module '#!/bin/sh' 'file=$1; shift; mkdir -p "$(dirname "$file")"' \
		'printf ".section .modinfo; .asciz \"%s\"\n" "$@" | as -o "$file"'
	PATH=/usr/local/bin:$PATH
}

add_kernel() {
	local headers=/lib/modules/$1/build

	put "$headers/.config" CONFIG_INFINIBAND=m CONFIG_DEBUG_FS=y
	put "$headers/include/generated/utsrelease.h" "#define UTS_RELEASE \"$1\""
	# shellcheck disable=SC2016 # make expands these
	put "$headers/Makefile" 'modules:' \
		$'\tfake-module $(M)/$(or $(STUB),rdma_qperr).ko "description=$(if $(STUB),A stub: $(REASON),for $(or $(OFED),the kernel))"'
}

# built_for RELEASE GLOB
built_for() {
	has "$(modinfo -k "$1" -F description rdma_qperr)" "$2"
}

add_to_dkms() {
	make -s -C "$ROOT" install-source
	dkms add "rdma-qperr/$VERSION"
}

leftovers_of_ofed_break_no_upgrade() {
	add_kernel 9.1
	add_to_dkms
	mkdir -p /var/lib/dkms/{mlnx-ofed-kernel,mlnx-ofa_kernel/5.8}
	dkms autoinstall -k 9.1
	built_for 9.1 'for the kernel'
}

ofed_is_built_first() {
	add_kernel 9.1
	add_to_dkms
	put /usr/src/mlnx-ofed-kernel-1/dkms.conf PACKAGE_NAME=mlnx-ofed-kernel PACKAGE_VERSION=1 \
		AUTOINSTALL=yes 'BUILT_MODULE_NAME[0]=ib_core' 'DEST_MODULE_LOCATION[0]=/extra' CLEAN=true \
		"MAKE[0]='fake-module ib_core.ko depends=mlx_compat; install -D /dev/null $OFED/9.1/Module.symvers'"
	put /usr/src/mlnx-ofed-kernel-1/Makefile
	dkms add mlnx-ofed-kernel/1
	has "$(bash -c 'source "$0"; declare -p BUILD_DEPENDS' "$ROOT/dkms.conf")" mlnx-ofed-kernel
	dkms autoinstall -k 9.1
	built_for 9.1 "for $OFED/9.1"
}

link_ofed_weakly() {
	add_kernel "$RELEASE"
	make -s -C "$ROOT" install-source
	fake-module /lib/modules/1.0/extra/ofed/ib_core.ko depends=mlx_compat
	mkdir -p "/lib/modules/$RELEASE/weak-updates/ofed"
	ln -s /lib/modules/1.0/extra/ofed/ib_core.ko "/lib/modules/$RELEASE/weak-updates/ofed"
	depmod
	put "$OFED/0.9/Module.symvers"
	ln -s "$OFED/0.9" /usr/src/ofa_kernel/default
}

weakly_linked_ofed_is_found() {
	link_ofed_weakly
	put "$OFED/1.0/Module.symvers"
	"$ROOT/packaging/dkms/modules" install "$VERSION"
	built_for "$RELEASE" "for $OFED/1.0"
}

ofed_without_headers_gives_a_stub() {
	link_ofed_weakly
	has "$("$ROOT/packaging/dkms/modules" install "$VERSION" 2>&1)" 'nothing will be recorded*headers of OFED'
	built_for "$RELEASE" 'A stub: the headers of OFED'
}

# run_scriptlet SECTION ARGUMENT
run_scriptlet() {
	sed -n "/^%$1\$/,/^\$/{/^%$1/d; p}" "$ROOT/packaging/rdma-qperr.spec" |
		sed "s|%{source_folder}|/usr/src/%{name}-%{version}|; s/%{name}/rdma-qperr/g; s/%{version}/$VERSION/g" |
		sh -s "$2"
}

rpm_shows_failures() {
	make -s -C "$ROOT" install-source
	add_kernel 999.1
	fails_with "kernel-devel-$RELEASE" run_scriptlet 'posttrans dkms' 1
	built_for 999.1 'for the kernel'
	run_scriptlet 'preun dkms' 0
	[[ -z $(dkms status) ]]
	add_kernel "$RELEASE"
	echo 'modules: ; false' >"/lib/modules/$RELEASE/build/Makefile"
	fails_with "could not install the modules for $RELEASE" run_scriptlet 'posttrans dkms' 1
	mkdir -p /run/systemd/system
	put /usr/local/bin/systemctl '#!/bin/sh' 'echo no bus >&2; exit 1'
	put /usr/local/bin/journalctl '#!/bin/sh'
	fails_with 'no bus' run_scriptlet post 1
}

openibd_keeps_the_administrators_hook() {
	add_kernel 9.1
	add_to_dkms
	put "$HOOKS/openib.conf" 'OPENIBD_PRE_STOP=/etc/mine'
	put /etc/mine 'my own'
	has "$(dkms install "rdma-qperr/$VERSION" -k 9.1 2>&1)" "/etc/mine is yours*$HOOKS/rdma-qperr-hook stop"
	[[ -x $HOOKS/post-start-hook.sh && -x $HOOKS/rdma-qperr-hook && ! -e $HOOKS/pre-stop-hook.sh ]]
	run_scriptlet 'preun dkms' 0
	[[ $(</etc/mine) == 'my own' && $(ls "$HOOKS") == openib.conf ]]
}

# install_with UDEV_VERSION SUDO_PATH: all but the tool's own build.
install_with() {
	add_kernel "$RELEASE"
	put /usr/local/bin/udevadm '#!/bin/sh' "echo $1"
	put /usr/local/bin/sudo '#!/bin/sh' "shift; PATH=$2 exec \"\$@\""
	mkdir source
	cp -r "$ROOT"/{Makefile,VERSION,dkms.conf,docs,module,packaging,scripts,udev} source
	put source/tool/rdma-qperr '#!/bin/sh'
	make -s -C source -o tool MAKE='make -o tool' install
	sudo -n rdma-qperr
}

rhel_8_finds_the_rules_and_the_tool() {
	install_with 239 /sbin:/bin:/usr/sbin:/usr/bin
	[[ -e /etc/udev/rules.d/90-rdma-qperr-load.rules && ! -e /usr/local/lib/udev ]]
	make -s -C source uninstall
	[[ ! -L /usr/sbin/rdma-qperr && -z $(ls /etc/udev/rules.d) && -z $(dkms status) ]]
}

debian_keeps_to_the_prefix() {
	install_with 252 /usr/local/bin:/usr/bin:/bin
	[[ -e /usr/local/lib/udev/rules.d/90-rdma-qperr-load.rules ]]
	[[ ! -L /usr/sbin/rdma-qperr && -z $(find /etc/udev "$HOOKS" -type f) ]]
}

# Twice: the second time from the tarball, with no git, and after a build.
tarball_installs_nothing() {
	local tarball=build/packages/rdma-qperr-$VERSION.tar.gz

	mkdir first second
	tar -c -C "$ROOT" --exclude=./build --exclude=.git . | tar -x -C first
	put first/scripts/setup '#!/bin/sh' 'exit 1'
	make -s -C first dist
	tar -xf "first/$tarball" -C second --strip-components=1
	[[ -x second/packaging/dkms/build && -x second/scripts/build && -e second/tool/collect/build.c ]]
	touch second/{tool/rdma-qperr,module/{main.o,.main.o.cmd,compat/{features.h,probes/a.result}}}
	make -s -C second dist
	diff <(tar -tf "first/$tarball") <(tar -tf "second/$tarball")
}

if (($#)); then
	enter_host "$1"
	set -x
	"$2"
	exit
fi

if ! unshare -rm true; then
	echo "1..0 # SKIP needs user and mount namespaces"
	exit
fi
"$ROOT/scripts/setup" dkms
scratch=$(mktemp -d)
trap 'rmdir "$scratch"' EXIT
unset MAKEFLAGS MAKELEVEL

tap_start
for name in leftovers_of_ofed_break_no_upgrade ofed_is_built_first weakly_linked_ofed_is_found \
	ofed_without_headers_gives_a_stub rpm_shows_failures openibd_keeps_the_administrators_hook \
	rhel_8_finds_the_rules_and_the_tool debian_keeps_to_the_prefix tarball_installs_nothing; do
	tap_step "${name//_/ }" unshare -rm "$ROOT/selftests/host/packaging.sh" "$scratch" "$name"
done
tap_finish
