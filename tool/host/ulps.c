// SPDX-License-Identifier: GPL-2.0
#include <mntent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "host/disks.h"
#include "host/ulps.h"
#include "model/facts.h"
#include "model/outage.h"

#define NVME "/sys/class/nvme/"
#define SCSI_HOSTS "/sys/class/scsi_host/"

/* Whether "a=1,b=2" has "key=value". */
static bool has_option(const char *options, const char *key, const char *value)
{
	AUTO_FREE char *padded = format_string(",%s,", options ?: "");
	AUTO_FREE char *wanted = format_string(",%s=%s,", key, value ?: "");

	return strstr(padded, wanted);
}

static void put_names(struct details *found, enum key key, const struct map *names)
{
	AUTO_TEXT struct text list = {};
	size_t i;

	for (i = 0; i < names->count; i++)
		text_join(&list, ", ", "%s", names->entries[i]->key);
	put_detail(found, key, list.data ?: "none");
}

static void note_gone(const struct record *record, struct details *found)
{
	AUTO_FREE char *now = format_wall_time(wall_now());

	if (!has_failed(record))
		return;
	if (awaits_recovery(record))
		put_detail(found, KEY_ABANDONED_AT, now);
	if (!record_get(record, KEY_DISKS) && !record_get(record, KEY_NFS_MOUNT) &&
	    had_worked(record))
		put_detail(found, KEY_NOT_SAVED, "what it served was gone before anything looked");
}

static void put_disks(const struct record *record, const struct map *disks,
		      const struct map *other_paths, bool is_out, struct details *found)
{
	AUTO_TEXT struct text mounts = {};

	if (!is_fresh(record) && !(is_out && awaits_recovery(record))) {
		put_detail(found, KEY_NOT_SAVED, "its disks and mounts at the time of the failure");
		return;
	}
	find_mounts_on(disks, &mounts);
	put_names(found, KEY_DISKS, disks);
	put_names(found, KEY_OTHER_PATHS, other_paths);
	put_detail(found, KEY_MOUNTS, mounts.data);
}

static bool is_at_peer(const struct record *record, const char *controller)
{
	AUTO_FREE char *address = read_value(NVME "%s/address", controller);

	return has_option(address, "traddr", peer_address(record)) &&
	       (!record_get(record, KEY_PEER_PORT) ||
		has_option(address, "trsvcid", record_get(record, KEY_PEER_PORT)));
}

/* A name alone can be a later controller's. */
static bool is_same_controller(const struct record *record, const char *controller)
{
	struct stat status;

	if (stat(intern_format(NVME "%s", controller), &status))
		return false;
	if (record_get(record, KEY_SYSFS_INODE))
		return (uint32_t)status.st_ino == (uint32_t)record_number(record, KEY_SYSFS_INODE);
	return is_at_peer(record, controller);
}

/* Where the module could not name it: the only one at that address, or with that id there. */
static const char *guess_controller(const struct record *record)
{
	const char *id = record_get(record, KEY_CONTROLLER_ID), *found = NULL;
	AUTO_GLOB glob_t folders;
	size_t i, matches = 0;

	find_paths(&folders, NVME "nvme*");
	for (i = 0; is_fresh(record) && i < folders.gl_pathc; i++) {
		const char *name = last_component(folders.gl_pathv[i]);
		AUTO_FREE char *its_id = read_value(NVME "%s/cntlid", name);

		if (is_at_peer(record, name) && (!id || equals(id, its_id)) && !matches++)
			found = intern(name);
	}
	return matches == 1 ? found : NULL;
}

/* With multipath, a controller's nvme0c1n1 is a path to the disk nvme0n1. */
static void find_namespaces(const char *controller, struct map *disks)
{
	AUTO_GLOB glob_t found;
	size_t i;

	find_paths(&found, NVME "%s/nvme*n*", controller);
	for (i = 0; i < found.gl_pathc; i++) {
		const char *name = last_component(found.gl_pathv[i]), *path = strchr(name, 'c');

		map_add(disks, path ? intern_format("%.*s%s", (int)(path - name), name,
						    strrchr(name, 'n')) :
				      name);
	}
}

static void find_other_controllers(const char *controller, const char *subsystem, struct map *live)
{
	AUTO_GLOB glob_t folders;
	size_t i;

	find_paths(&folders, NVME "nvme*");
	for (i = 0; i < folders.gl_pathc; i++) {
		const char *name = last_component(folders.gl_pathv[i]);
		AUTO_FREE char *its_subsystem = read_value(NVME "%s/subsysnqn", name);
		AUTO_FREE char *state = read_value(NVME "%s/state", name);

		if (!equals(name, controller) && equals(its_subsystem, subsystem) &&
		    equals(state, "live"))
			map_add(live, name);
	}
}

static void find_nvme_details(const struct record *record, struct details *found)
{
	const char *controller = record_get(record, KEY_NVME_CONTROLLER) ?:
									   guess_controller(record);
	AUTO_MAP struct map disks = {}, others = {};
	AUTO_FREE char *subsystem = NULL, *state = NULL;

	if (!controller)
		return;
	if (!is_same_controller(record, controller)) {
		note_gone(record, found);
		return;
	}
	subsystem = read_value(NVME "%s/subsysnqn", controller);
	put_detail(found, KEY_NVME_CONTROLLER, controller);
	put_detail(found, KEY_NVME_SUBSYSTEM, subsystem);
	if (!has_failed(record) || record_get(record, KEY_DISKS))
		return;
	state = read_value(NVME "%s/state", controller);
	find_namespaces(controller, &disks);
	find_other_controllers(controller, subsystem, &others);
	put_disks(record, &disks, &others, !equals(state, "live"), found);
}

static bool is_mount_of(const struct record *record, const struct mntent *mount)
{
	const char *port = record_get(record, KEY_PEER_PORT);

	return starts_with(mount->mnt_type, "nfs") && strstr(mount->mnt_opts, "proto=rdma") &&
	       has_option(mount->mnt_opts, "addr", peer_address(record)) &&
	       (!port || !strstr(mount->mnt_opts, ",port=") ||
		has_option(mount->mnt_opts, "port", port) ||
		has_option(mount->mnt_opts, "port", "0"));
}

/* From the table alone: a look at the mount itself would hang with its server. */
static void find_nfs_mounts(const struct record *record, struct details *found)
{
	AUTO_TEXT struct text mounts = {};
	const struct mntent *mount;
	FILE *table;

	table = record_is(record, KEY_ROLE, "server") ? NULL : setmntent("/proc/self/mounts", "re");
	if (!table)
		return;
	while ((mount = getmntent(table))) {
		if (is_mount_of(record, mount))
			text_join(&mounts, ", ", "%s", mount->mnt_dir);
	}
	endmntent(table);
	/* One that was never seen may be in a container's table. */
	if (!mounts.length && record_get(record, KEY_NFS_MOUNT))
		note_gone(record, found);
	else if (!mounts.length)
		put_detail(found, KEY_NOT_SAVED,
			   has_failed(record) && had_worked(record) ?
				   "its mount, which was gone or is in another namespace" :
				   NULL);
	else if (is_fresh(record) || awaits_recovery(record))
		put_detail(found, KEY_NFS_MOUNT, mounts.data);
	else if (!record_get(record, KEY_NFS_MOUNT))
		put_detail(found, KEY_NOT_SAVED, "its mounts at the time of the failure");
}

/* The kernel never gives a host's number to another. */
static void find_scsi_details(const struct record *record, struct details *found)
{
	const char *host = record_get(record, KEY_SCSI_HOST);
	AUTO_MAP struct map disks = {}, others = {};
	AUTO_GLOB glob_t folders = {};
	size_t i;

	if (!host || !has_failed(record))
		return;
	if (access(intern_format(SCSI_HOSTS "%s", host), F_OK)) {
		note_gone(record, found);
		return;
	}
	if (record_get(record, KEY_DISKS))
		return;
	find_paths(&folders, SCSI_HOSTS "%s/device/{,session*/}target*/*/block/*", host);
	for (i = 0; i < folders.gl_pathc; i++)
		map_add(&disks, last_component(folders.gl_pathv[i]));
	find_other_scsi_paths(&disks, &others);
	put_disks(record, &disks, &others, true, found);
}

static const struct ulp ulps[] = {
	{ "nvme_rdma", find_nvme_details }, { "rpcrdma", find_nfs_mounts },
	{ "ib_srp", find_scsi_details },    { "ib_iser", find_scsi_details },
	{ "ko2iblnd", find_lustre_mounts },
};

const struct ulp *ulp_named(const char *owner)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(ulps); i++) {
		if (equals(ulps[i].owner, owner))
			return &ulps[i];
	}
	return NULL;
}
