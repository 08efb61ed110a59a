// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>

#include "base/file.h"
#include "base/memory.h"
#include "host/storage.h"

#define MAX_BLOCK_DEVICES 256

static bool any_file_is(const char *folder, const char *pattern, const char *wanted)
{
	bool found = false;
	AUTO_GLOB glob_t files;
	size_t i;

	find_paths(&files, "%s/%s", folder, pattern);
	for (i = 0; i < files.gl_pathc && !found; i++) {
		AUTO_FREE char *value = read_value("%s", files.gl_pathv[i]);

		found = equals(value, wanted);
	}
	return found;
}

/* @folder is a disk's or a partition's, in sysfs. */
static const char *protocol_of_disk(const char *folder)
{
	AUTO_FREE char *real = realpath(folder, NULL);
	const char *host = real ? strstr(real, "/host") : NULL;
	AUTO_FREE char *name = host ? path_component(host, 0) : NULL;
	AUTO_FREE char *driver = name ? read_value("/sys/class/scsi_host/%s/proc_name", name) :
					NULL;

	if (any_file_is(folder, "{.,..}/device/{.,nvme*}/transport", "rdma"))
		return "NVMe over RDMA";
	if (equals(driver, "ib_srp"))
		return "SRP";
	if (starts_with(driver, "iscsi_iser") || equals(driver, "iser"))
		return "iSER";
	return starts_with(last_component(real ?: ""), "rnbd") ? "RNBD" : NULL;
}

/* Down through device-mapper and RAID, a level at a time. */
static const char *protocol_of_device(dev_t device)
{
	AUTO_TEXT struct text level = {};
	const char *protocol = NULL;
	size_t i, found = 1;

	text_add(&level, "/sys/dev/block/%u:%u", major(device), minor(device));
	for (; found && found < MAX_BLOCK_DEVICES && !protocol; text_add(&level, "/slaves/*")) {
		AUTO_GLOB glob_t folders;

		find_paths(&folders, "%s", level.data);
		for (found = folders.gl_pathc, i = 0; i < found && !protocol; i++)
			protocol = protocol_of_disk(folders.gl_pathv[i]);
	}
	return protocol;
}

static const char *protocol_of_mount(const char *path)
{
	FILE *table = setmntent("/proc/self/mounts", "re");
	const char *protocol = NULL;
	const struct mntent *mount;
	size_t length, longest = 0;

	while (table && (mount = getmntent(table))) {
		length = strlen(mount->mnt_dir);
		if (length < longest || !starts_with(path, mount->mnt_dir) ||
		    (length > 1 && path[length] && path[length] != '/'))
			continue;
		longest = length;
		protocol = strstr(mount->mnt_opts, "=rdma") || hasmntopt(mount, "rdma") ||
					   strstr(mount->mnt_fsname, "@o2ib") ?
				   "a network filesystem over RDMA" :
				   NULL;
	}
	if (table)
		endmntent(table);
	return protocol;
}

bool storage_of(const char *directory, struct storage *storage)
{
	AUTO_FREE char *path = copy_string(directory);
	char real[PATH_MAX], *slash;
	struct statvfs space;
	struct stat status;

	while (!realpath(*path ? path : "/", real) && (slash = strrchr(path, '/')))
		*slash = '\0';
	if (stat(real, &status) || statvfs(real, &space))
		return false;
	storage->free_bytes = (uint64_t)space.f_bavail * space.f_frsize;
	storage->rdma_protocol = protocol_of_mount(real) ?: protocol_of_device(status.st_dev);
	return true;
}
