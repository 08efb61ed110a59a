// SPDX-License-Identifier: GPL-2.0
#ifdef __KERNEL__
#include <linux/string.h>
#else
#include <string.h>
#endif

#include "codes/cgroup.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"
#define CONTAINER_ID_LENGTH 64
#define STATIC_POD_ID_LENGTH 32

static void copy_name(char *to, size_t size, const char *from, size_t length)
{
	if (length >= size)
		return;
	memcpy(to, from, length);
	to[length] = '\0';
}

/* The rest of the component after @prefix, if it has only such @letters. */
static void find_name(char *to, size_t size, const char *path, const char *prefix,
		      const char *letters)
{
	const char *name = path ? strstr(path, prefix) : NULL;
	size_t length;

	if (!name)
		return;
	name += strlen(prefix);
	length = strspn(name, letters);
	if (!name[length] || name[length] == '/')
		copy_name(to, size, name, length);
}

/* systemd's names have '_' in place of each '-' of the UID. */
static void find_pod(struct qperr_cgroup_names *names, const char *path)
{
	size_t length;
	char *dash;

	for (path = strstr(path, "kubepods"); path && (path = strstr(path, "pod"));) {
		path += strlen("pod");
		length = strspn(path, HEX_DIGITS "-_");
		if (length == sizeof(names->pod) - 1 || length == STATIC_POD_ID_LENGTH)
			copy_name(names->pod, sizeof(names->pod), path, length);
	}
	while ((dash = strchr(names->pod, '_')))
		*dash = '-';
}

static void find_container(struct qperr_cgroup_names *names, const char *path)
{
	size_t length;

	for (; *path; path += length ?: 1) {
		length = strspn(path, HEX_DIGITS);
		if (length == CONTAINER_ID_LENGTH)
			copy_name(names->container, sizeof(names->container), path,
				  sizeof(names->container) - 1);
	}
}

void qperr_cgroup_read_names(const char *path, struct qperr_cgroup_names *names)
{
	const char *slurm = strstr(path, "slurm");

	memset(names, 0, sizeof(*names));
	find_name(names->job, sizeof(names->job), path, "/pbs_jobs.service/jobid/",
		  QPERR_JOB_LETTERS);
	find_name(names->job, sizeof(names->job), slurm, "/job_", DIGITS);
	find_name(names->task, sizeof(names->task), slurm, "/task_", DIGITS);
	find_pod(names, path);
	find_container(names, path);
}
