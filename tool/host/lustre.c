// SPDX-License-Identifier: GPL-2.0
/* The Lustre mounts that use a peer. A mount names only its management server, so we ask sysfs. */
#include <mntent.h>
#include <stdio.h>

#include "base/file.h"
#include "base/memory.h"
#include "host/lookup.h"
#include "host/network.h"
#include "model/facts.h"

/* Whether @nids, such as "192.0.2.2@o2ib,192.0.2.3@o2ib1:192.0.2.4@tcp", has the peer over RDMA. */
static bool names_peer(const struct record *record, const char *nids)
{
	AUTO_FREE char *copy = copy_string(nids ?: "");
	char *rest = copy, *network, *address;

	while ((network = strsep(&rest, ",:"))) {
		address = strsep(&network, "@");
		if (starts_with(network, "o2ib") && same_address(address, peer_address(record)))
			return true;
	}
	return false;
}

/* A client has a folder for each target, such as osc/scratch-OST0003-osc-ffff8f12. */
static bool has_target_on_peer(const struct record *record, const char *file_system)
{
	AUTO_FREE char *objects = format_string("%s-OST", file_system);
	AUTO_FREE char *metadata = format_string("%s-MDT", file_system);
	AUTO_GLOB glob_t files;
	bool found = false;
	size_t i;

	find_paths(&files, "/sys/fs/lustre/[om][sd]c/*/???_conn_uuid");
	for (i = 0; i < files.gl_pathc && !found; i++) {
		AUTO_FREE char *target = path_component(files.gl_pathv[i], 4);
		AUTO_FREE char *nid = NULL;

		if (starts_with(target, objects) || starts_with(target, metadata))
			nid = read_value("%s", files.gl_pathv[i]);
		found = names_peer(record, nid);
	}
	return found;
}

/* A client's source is "NIDS:/NAME", and perhaps a folder. A server's is a disk. */
static bool uses_peer(const struct record *record, const char *source)
{
	const char *path = strstr(source, ":/");
	AUTO_FREE char *file_system = path ? copy_bytes(path + 2, strcspn(path + 2, "/")) : NULL;

	return path && (names_peer(record, source) || has_target_on_peer(record, file_system));
}

/* From the table alone: a look at the mount itself would hang with its server. */
void find_lustre_mounts(const struct record *record, struct details *found)
{
	FILE *table = setmntent("/proc/self/mounts", "re");
	AUTO_TEXT struct text mounts = {};
	const struct mntent *mount;

	if (!table)
		return;
	while ((mount = getmntent(table))) {
		if (equals(mount->mnt_type, "lustre") && uses_peer(record, mount->mnt_fsname))
			text_join(&mounts, ", ", "%s", mount->mnt_dir);
	}
	endmntent(table);
	put_detail(found, KEY_LUSTRE_MOUNT, mounts.data);
}
