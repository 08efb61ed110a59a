// SPDX-License-Identifier: GPL-2.0
/* Details of a QP's owner: its process, or what its ULP serves. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "codes/cgroup.h"
#include "host/lookup.h"
#include "host/ulps.h"
#include "model/facts.h"

#define START_TIME_FIELD 22

bool is_same_process(const struct record *record)
{
	AUTO_FREE char *stat = read_value("/proc/%jd/stat", record_number(record, KEY_PID));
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

/* No cgroup has a pod's name, but the kubelet has a folder NAMESPACE_NAME_UID for its logs. */
static void find_pod_name(const char *uid, struct details *found)
{
	AUTO_GLOB glob_t folders;
	AUTO_FREE char *name = NULL;

	find_paths(&folders, "/var/log/pods/*_*_%s", uid);
	if (!folders.gl_pathc)
		return;
	name = copy_string(last_component(folders.gl_pathv[0]));
	*strrchr(name, '_') = '\0';
	*strchrnul(name, '_') = '/';
	put_detail(found, KEY_POD_NAME, name);
}

static void find_container(const struct record *record, struct details *found)
{
	struct qperr_cgroup_names names;

	qperr_cgroup_read_names(record_get(record, KEY_CGROUP) ?: "", &names);
	put_detail(found, KEY_CONTAINER, names.container);
	if (*names.pod && !record_get(record, KEY_POD_NAME))
		find_pod_name(names.pod, found);
}

static void find_process(const struct record *record, struct details *found)
{
	long long pid = record_number(record, KEY_PID);
	AUTO_FREE char *path = format_string("/proc/%lld/cmdline", pid);
	AUTO_TEXT struct text words = {};
	size_t i;

	find_container(record, found);
	/* Checked on both sides of the read, since the pid can be reused at any time. */
	if (!is_same_process(record) || read_file(path, &words) || !is_same_process(record)) {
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
