// SPDX-License-Identifier: GPL-2.0
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "base/file.h"
#include "base/memory.h"
#include "host/disks.h"

#define BLOCK "/sys/class/block/"
#define MAX_BLOCK_DEVICES 4096

static void find_device_numbers(const struct map *disks, struct map *numbers)
{
	AUTO_MAP struct map names = {};
	size_t i, above;

	for (i = 0; i < disks->count; i++)
		map_add(&names, disks->entries[i]->key);
	for (i = 0; i < names.count && i < MAX_BLOCK_DEVICES; i++) {
		const char *name = names.entries[i]->key;
		AUTO_FREE char *number = read_value(BLOCK "%s/dev", name);
		AUTO_GLOB glob_t found;

		if (number)
			map_add(numbers, number);
		find_paths(&found, BLOCK "%s/{%s?*,holders/*}", name, name);
		for (above = 0; above < found.gl_pathc; above++)
			map_add(&names, last_component(found.gl_pathv[above]));
	}
}

void find_mounts_on(const struct map *disks, struct text *mounts)
{
	FILE *table = setmntent("/proc/self/mounts", "re");
	AUTO_MAP struct map numbers = {};
	const struct mntent *mount;
	struct stat status;

	if (!table)
		return;
	find_device_numbers(disks, &numbers);
	while ((mount = getmntent(table))) {
		if (starts_with(mount->mnt_fsname, "/dev/") && !stat(mount->mnt_fsname, &status) &&
		    map_find(&numbers,
			     intern_format("%u:%u", major(status.st_rdev), minor(status.st_rdev))))
			text_join(mounts, ", ", "%s", mount->mnt_dir);
	}
	endmntent(table);
}

static void add_working_host(const char *path, struct map *hosts)
{
	AUTO_FREE char *state = read_value("%s/device/state", path);
	AUTO_FREE char *real = realpath(path, NULL);
	const char *at = real ? strstr(real, "/host") : NULL;
	AUTO_FREE char *host = at ? path_component(at, 0) : NULL;

	if (host && equals(state, "running"))
		map_add(hosts, host);
}

void find_other_scsi_paths(const struct map *disks, struct map *hosts)
{
	size_t i, path;

	for (i = 0; i < disks->count; i++) {
		AUTO_GLOB glob_t paths;

		find_paths(&paths, BLOCK "%s/holders/dm-*/slaves/*", disks->entries[i]->key);
		for (path = 0; path < paths.gl_pathc; path++) {
			const char *found = paths.gl_pathv[path];
			AUTO_FREE char *holder = path_component(found, 5);
			AUTO_FREE char *uuid = read_value(BLOCK "%s/dm/uuid", holder);

			if (starts_with(uuid, "mpath-") && !map_find(disks, last_component(found)))
				add_working_host(found, hosts);
		}
	}
}
