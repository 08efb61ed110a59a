// SPDX-License-Identifier: GPL-2.0
#include <mntent.h>
#include <stdio.h>

#include "base/file.h"
#include "base/memory.h"
#include "host/network.h"
#include "host/ulps.h"
#include "model/facts.h"

#define SCSI_HOSTS "/sys/class/scsi_host/"

/* Whether "a=1,b=2" has "key=value". */
static bool has_option(const char *options, const char *key, const char *value)
{
	AUTO_FREE char *padded = format_string(",%s,", options ?: "");
	AUTO_FREE char *wanted = format_string(",%s=%s,", key, value ?: "");

	return strstr(padded, wanted);
}

/* Several controllers can share a portal; without an id, all of them are named. */
static void find_nvme_controllers(const struct record *record, struct details *found)
{
	const char *controller_id = record_get(record, KEY_CONTROLLER_ID);
	AUTO_TEXT struct text names = {}, subsystems = {};
	AUTO_GLOB glob_t folders;
	size_t i;

	find_paths(&folders, "/sys/class/nvme/nvme*");
	for (i = 0; i < folders.gl_pathc; i++) {
		AUTO_FREE char *address = read_value("%s/address", folders.gl_pathv[i]);
		AUTO_FREE char *transport = read_value("%s/transport", folders.gl_pathv[i]);
		AUTO_FREE char *subsystem = read_value("%s/subsysnqn", folders.gl_pathv[i]);
		AUTO_FREE char *id = read_value("%s/cntlid", folders.gl_pathv[i]);

		if (!equals(transport, "rdma") || !subsystem ||
		    !has_option(address, "traddr", peer_address(record)) ||
		    !has_option(address, "trsvcid", record_get(record, KEY_PEER_PORT)) ||
		    (strstr(address, "host_traddr=") &&
		     !has_option(address, "host_traddr", local_address(record))))
			continue;
		if (equals(id, controller_id)) {
			text_clear(&names);
			text_clear(&subsystems);
		}
		text_join(&names, " or ", "%s", last_component(folders.gl_pathv[i]));
		text_join(&subsystems, " or ", "%s", subsystem);
		if (equals(id, controller_id))
			break;
	}
	put_detail(found, KEY_NVME_CONTROLLER, names.data);
	put_detail(found, KEY_NVME_SUBSYSTEM, subsystems.data);
}

/* From the table alone: a look at the mount itself would hang with its server. */
static void find_nfs_mounts(const struct record *record, struct details *found)
{
	FILE *table = setmntent("/proc/self/mounts", "re");
	AUTO_TEXT struct text mounts = {};
	const struct mntent *mount;

	if (!table)
		return;
	while ((mount = getmntent(table))) {
		if (starts_with(mount->mnt_type, "nfs") && strstr(mount->mnt_opts, "proto=rdma") &&
		    has_option(mount->mnt_opts, "addr", peer_address(record)))
			text_join(&mounts, ", ", "%s", mount->mnt_dir);
	}
	endmntent(table);
	if (record_is(record, KEY_ROLE, "client"))
		put_detail(found, KEY_NFS_MOUNT, mounts.data);
}

static bool is_peer(const struct record *record, const char *text)
{
	return same_address(text, peer_address(record)) ||
	       same_address(text, record_get(record, KEY_PEER_GID));
}

static bool is_on_its_device(const struct record *record, const char *host)
{
	AUTO_FREE char *device = read_value(SCSI_HOSTS "%s/local_ib_device", host);

	return record_is(record, KEY_DEVICE, device);
}

/* Over rdma_cm, SRP shows no peer, and then any of its hosts on the device could be the one. */
static void find_scsi_hosts(const struct record *record, const char *peer_file,
			    struct details *found)
{
	AUTO_TEXT struct text hosts = {};
	AUTO_GLOB glob_t files;
	size_t i;

	find_paths(&files, SCSI_HOSTS "host*/%s", peer_file);
	for (i = 0; i < files.gl_pathc; i++) {
		AUTO_FREE char *peer = read_value("%s", files.gl_pathv[i]);
		AUTO_FREE char *host = path_component(files.gl_pathv[i], 3);

		if (peer ? is_peer(record, peer) : is_on_its_device(record, host))
			text_join(&hosts, " or ", "%s", host);
	}
	put_detail(found, KEY_SCSI_HOST, hosts.data);
}

static void find_srp_hosts(const struct record *record, struct details *found)
{
	find_scsi_hosts(record, "dgid", found);
}

static void find_iser_hosts(const struct record *record, struct details *found)
{
	find_scsi_hosts(record, "device/session*/connection*/iscsi_connection/*/persistent_address",
			found);
}

static const struct ulp ulps[] = {
	{ "nvme_rdma", find_nvme_controllers }, { "rpcrdma", find_nfs_mounts },
	{ "ib_srp", find_srp_hosts },		{ "ib_iser", find_iser_hosts },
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
