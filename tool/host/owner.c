// SPDX-License-Identifier: GPL-2.0
/* Details of a QP's owner: its process, or what its ULP serves. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "host/lookup.h"
#include "host/ulps.h"
#include "model/facts.h"

#define START_TIME_FIELD 22
#define CONTAINER_ID_LENGTH 64
#define CONTAINER_SHORT_ID 12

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
	difference = record_seconds(record, KEY_PID_START) * ticks - strtod(at, NULL);
	return difference > -0.01 && difference < 1.01;
}

/* Docker, containerd, CRI-O and Podman all put the id in the cgroup's path. */
static void find_container(const char *cgroup, struct details *found)
{
	char id[CONTAINER_SHORT_ID + 1];

	for (; cgroup && *cgroup; cgroup++) {
		if (strspn(cgroup, "0123456789abcdef") == CONTAINER_ID_LENGTH) {
			snprintf(id, sizeof(id), "%s", cgroup);
			put_detail(found, KEY_CONTAINER, id);
			return;
		}
	}
}

static void find_process(const struct record *record, struct details *found)
{
	long long pid = record_number(record, KEY_PID);
	AUTO_FREE char *path = format_string("/proc/%lld/cmdline", pid);
	AUTO_TEXT struct text words = {};
	size_t i;

	find_container(record_get(record, KEY_CGROUP), found);
	/* Checked on both sides of the read, since the pid can be reused at any time. */
	if (!is_same_process(record, pid) || read_file(path, &words) ||
	    !is_same_process(record, pid)) {
		put_detail(found, KEY_PROCESS, pid > 0 ? "exited" : NULL);
		return;
	}
	for (i = 0; i + 1 < words.length; i++) {
		if (!words.data[i])
			words.data[i] = ' ';
	}
	put_detail(found, KEY_CMDLINE, words.data);
}

void find_owner_details(const struct record *record, struct details *found)
{
	const struct ulp *ulp = ulp_named(record_get(record, KEY_OWNER));

	if (is_process(record))
		find_process(record, found);
	else if (ulp)
		ulp->find_details(record, found);
}
