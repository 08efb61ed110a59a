# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A SCSI target with one disk in memory, for SRP and iSER.
# shellcheck disable=SC2034 # for the tests

LIO=/sys/kernel/config/target
LIO_DISK=$LIO/core/rd_mcp_4791/disk
SCSI_DISK=''

# make_folders FOLDER...: in configfs, where each must be removed by itself.
make_folders() {
	local folder

	for folder; do
		[[ -d $folder ]] && continue
		must mkdir "$folder"
		defer rmdir "$folder"
	done
}

# make_link TARGET LINK
make_link() {
	must ln -s "$1" "$2"
	defer rm "$2"
}

scsi_backstore_up() {
	require_module target_core_mod sd_mod
	[[ -d $LIO ]] || must mount -t configfs configfs /sys/kernel/config
	make_folders "${LIO_DISK%/*}" "$LIO_DISK"
	must put "$LIO_DISK/control" rd_pages=1024
	must put "$LIO_DISK/enable" 1
}

scsi_find_disk() {
	local disk

	for disk in /sys/block/sd*; do
		file_is "$disk/device/model" '@(disk|RAMDISK-MCP)*' && SCSI_DISK=${disk##*/} && return
	done
	return 1
}

scsi_read() {
	dd if="/dev/$SCSI_DISK" of=/dev/null bs=4k count=4 iflag=direct status=none
}
