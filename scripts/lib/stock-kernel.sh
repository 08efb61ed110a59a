# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Unpacks one of Debian's kernels into $KERNEL_DIR without installing it.

# first_available PACKAGE...
first_available() {
	local package

	for package; do
		if [[ $(archive_versions "$package") ]]; then
			echo "$package"
			return
		fi
	done
	return 1
}

image_package() {
	first_available "linux-binary-$1" "linux-binary-unsigned-$1" \
		"linux-image-$1" "linux-image-$1-unsigned"
}

# Old releases leave the archive, and many have an image but no headers.
newest_release() {
	local release version

	for release in $(archive apt-cache pkgnames "linux-headers-$SERIES." |
		sed -En "s/^linux-headers-([0-9.]+(-[0-9]+|\+deb[0-9]+)-$FLAVOUR)$/\1/p" |
		sort -Vr); do
		version=$(archive_versions "linux-headers-$release" | sed -n 1p)
		if [[ $OLDER_THAN ]] && dpkg --compare-versions "$version" ge "$OLDER_THAN"; then
			continue
		fi
		if image_package "$release" >/dev/null; then
			echo "$release"
			return
		fi
	done
	die "Debian $SUITE has no $SERIES kernel with headers${OLDER_THAN:+ before $OLDER_THAN}"
}

# read_number FILE OFFSET BYTES
read_number() {
	od -An -j "$2" -N "$3" -t "u$3" "$1"
}

# Decompressing under emulation costs seconds on every boot, so do it once here.
# The offsets are those of Documentation/arch/x86/boot.rst.
extract_vmlinux() {
	local start length

	start=$((($(read_number "$1" 0x1f1 1) + 1) * 512 + $(read_number "$1" 0x248 4)))
	length=$(($(read_number "$1" 0x24c 4) - 4))
	dd if="$1" iflag=skip_bytes,count_bytes skip="$start" count="$length" bs=1M status=none |
		zstd -dc
}

# The same goes for the modules that tests load.
decompress_modules() {
	find "$1" -name '*.ko.xz' -regextype posix-extended -regex \
		'.*/kernel/(crypto|lib|arch|net|fs/(9p|netfs|nfs.*|lockd|configfs|overlayfs)|drivers/(infiniband|nvme|virtio|block|target))/.*|.*/(veth|scsi_[a-z_]*|libiscsi|sd_mod).ko.xz' \
		-print0 | xargs -0r -n 100 -P "$JOBS" xz -d
}

# Makes the headers work from the cache, with the host's gcc and without pahole.
relocate_headers() {
	local root=$KERNEL_DIR/root headers=$KERNEL_DIR/headers

	sed -i "s|/usr/src/|$root/usr/src/|" "$headers/Makefile"
	sed -i '/^CONFIG_DEBUG_INFO_BTF_MODULES=/d' "$headers/include/config/auto.conf"
	[[ $OWN_TOOLCHAIN ]] || sed -i 's/gcc-[0-9]\+/gcc-12/' "$headers/.kernelvariables"
}

unpack_stock_kernel() {
	local root=$KERNEL_DIR/root release packages

	archive_update
	release=$(newest_release)
	say "fetching Linux $release"
	mapfile -t packages < <(
		image_package "$release"
		first_available "linux-modules-$release" || true
		echo "linux-headers-$release"
		archive apt-cache depends "linux-headers-$release" |
			grep -Eo 'linux-(kbuild-|base-[0-9]|headers-.*-common).*'
	)
	mkdir -p "$root/usr/lib"
	ln -s usr/lib "$root/lib"
	archive_unpack "$root" "${packages[@]}"

	echo "$release" >"$KERNEL_DIR/release"
	ln -s "root/usr/src/linux-headers-$release" "$KERNEL_DIR/headers"
	relocate_headers
	extract_vmlinux "$(find "$root" -type f -name 'vmlinuz*' -print -quit)" >"$KERNEL_DIR/vmlinux"
	decompress_modules "$root/lib/modules/$release"
}
