// SPDX-License-Identifier: GPL-2.0
/* Details of a QP's owner: its controller, mount or SCSI host, or its process. */
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "host/details.h"
#include "host/network.h"
#include "model/facts.h"

#define SCSI_HOSTS "/sys/class/scsi_host/"
#define START_TIME_FIELD 22
#define CONTAINER_ID_LENGTH 64
#define CONTAINER_SHORT_ID 12

/* Whether "a=1,b=2" has "key=value". */
static bool has_option(const char *options, const char *key, const char *value)
{
	AUTO_FREE char *padded = format_string(",%s,", options ?: "");
	AUTO_FREE char *wanted = format_string(",%s=%s,", key, value ?: "");

	return strstr(padded, wanted);
}

/* Several controllers can share a portal; without an id, all of them are named. */
static void find_nvme_controllers(const struct record *record)
{
	const char *controller_id = record_get(record, "controller_id");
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
		    !has_option(address, "trsvcid", record_get(record, "peer_port")) ||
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
	detail("nvme_controller", names.data);
	detail("nvme_subsystem", subsystems.data);
}

/* From the table alone: a look at the mount itself would hang with its server. */
static void find_nfs_mounts(const struct record *record)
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
	if (record_is(record, "role", "client"))
		detail("nfs_mount", mounts.data);
}

static bool is_peer(const struct record *record, const char *text)
{
	return same_address(text, peer_address(record)) ||
	       same_address(text, record_get(record, "peer_gid"));
}

static bool is_on_its_device(const struct record *record, const char *host)
{
	AUTO_FREE char *device = read_value(SCSI_HOSTS "%s/local_ib_device", host);

	return record_is(record, "device", device);
}

/* Over rdma_cm, SRP shows no peer, and then any of its hosts on the device could be the one. */
static void find_scsi_hosts(const struct record *record, const char *peer_file)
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
	detail("scsi_host", hosts.data);
}

static void find_srp_hosts(const struct record *record)
{
	find_scsi_hosts(record, "dgid");
}

static void find_iser_hosts(const struct record *record)
{
	find_scsi_hosts(record,
			"device/session*/connection*/iscsi_connection/*/persistent_address");
}

static bool is_same_process(const struct record *record, long long pid)
{
	AUTO_FREE char *stat = read_value("/proc/%lld/stat", pid);
	const char *at = stat ? strrchr(stat, ')') : NULL;
	double ticks = (double)sysconf(_SC_CLK_TCK), difference;
	int field;

	/* The name, which can hold anything, is the second field. */
	for (field = 2; at && field < START_TIME_FIELD; field++)
		at = strchr(at + 1, ' ');
	if (!at)
		return false;
	difference = record_seconds(record, "pid_start") * ticks - strtod(at, NULL);
	return difference > -0.01 && difference < 1.01;
}

/* Docker, containerd, CRI-O and Podman all put the id in the cgroup's path. */
static void find_container(const char *cgroup)
{
	char id[CONTAINER_SHORT_ID + 1];

	for (; cgroup && *cgroup; cgroup++) {
		if (strspn(cgroup, "0123456789abcdef") == CONTAINER_ID_LENGTH) {
			snprintf(id, sizeof(id), "%s", cgroup);
			detail("container", id);
			return;
		}
	}
}

static void find_process(const struct record *record)
{
	long long pid = record_number(record, "pid");
	AUTO_FREE char *path = format_string("/proc/%lld/cmdline", pid);
	AUTO_TEXT struct text words = {};
	size_t i;

	find_container(record_get(record, "cgroup"));
	/* Checked on both sides of the read, since the pid can be reused at any time. */
	if (!is_same_process(record, pid) || read_file(path, &words) ||
	    !is_same_process(record, pid)) {
		detail("process", pid > 0 ? "exited" : NULL);
		return;
	}
	for (i = 0; i + 1 < words.length; i++) {
		if (!words.data[i])
			words.data[i] = ' ';
	}
	detail("cmdline", words.data);
}

void find_owner_details(const struct record *record)
{
	static const struct {
		const char *owner;
		void (*find)(const struct record *record);
	} finders[] = {
		{ "nvme_rdma", find_nvme_controllers },
		{ "rpcrdma", find_nfs_mounts },
		{ "ib_srp", find_srp_hosts },
		{ "ib_iser", find_iser_hosts },
	};
	size_t i;

	if (is_process(record)) {
		find_process(record);
		return;
	}
	for (i = 0; i < ARRAY_SIZE(finders); i++) {
		if (record_is(record, "owner", finders[i].owner))
			finders[i].find(record);
	}
}
