// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <limits.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/job.h"
#include "base/map.h"
#include "base/memory.h"
#include "collect/obstacle.h"

#define SERVICE "rdma-qperr-collect.service"
#define TIMEOUT 10

/* Lists are of paths with spaces between them. */
struct sandbox {
	const char *read_only;
	const char *writable;
	bool overrides_modes;
};

struct trial {
	const char *directory;
	struct sandbox sandbox;
};

/* The unit as it is shipped, and then whatever systemd says of it, with its drop-ins. */
static struct sandbox service_sandbox(void)
{
	struct job job = { { "systemctl", "show", SERVICE, "-p",
			     "ProtectSystem,ReadWritePaths,CapabilityBoundingSet" } };
	struct sandbox sandbox = { "/usr /boot /efi /etc", "" };
	char *line, *cursor;

	run_jobs(&job, 1, TIMEOUT);
	for (cursor = job.output.data; !job.problem && cursor && (line = next_line(&cursor));) {
		if (equals(line, "ProtectSystem=no"))
			sandbox.read_only = "";
		else if (equals(line, "ProtectSystem=yes"))
			sandbox.read_only = "/usr /boot /efi";
		else if (equals(line, "ProtectSystem=strict"))
			sandbox.read_only = "/";
		else if (starts_with(line, "ReadWritePaths="))
			sandbox.writable = intern(strchr(line, '=') + 1);
		else if (strstr(line, "cap_dac_override"))
			sandbox.overrides_modes = true;
	}
	text_free(&job.output);
	return sandbox;
}

static bool is_under_any(const char *path, const char *folders)
{
	AUTO_FREE char *words = copy_string(folders);
	char *word, *cursor = words, real[PATH_MAX];

	while ((word = strsep(&cursor, " "))) {
		if (realpath(word + strspn(word, "-+"), real) && starts_with(path, real) &&
		    (!real[1] || strchr("/", path[strlen(real)])))
			return true;
	}
	return false;
}

/* Root is then held to a file's mode, like anyone else. */
static void give_up_overriding(void)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];

	if (syscall(SYS_capget, &header, sets))
		return;
	sets[0].effective &= CAP_TO_MASK(CAP_DAC_READ_SEARCH);
	syscall(SYS_capset, &header, sets);
}

static int try_a_file(const char *folder)
{
	AUTO_FREE char *path = format_string("%s/.doctor-XXXXXX", folder);
	int fd = mkstemp(path);

	if (fd < 0)
		return errno;
	close(fd);
	return unlink(path) ? errno : 0;
}

static void print_obstacle(const void *context)
{
	const struct trial *trial = context;
	AUTO_FREE char *existing = copy_string(trial->directory);
	char real[PATH_MAX], *slash;
	struct stat status = {};
	int err;

	while (lstat(existing, &status) && errno == ENOENT && (slash = strrchr(existing, '/')))
		slash[slash == existing] = '\0';
	err = realpath(existing, real) && !stat(real, &status) ? try_a_file(real) : errno;
	/* Room is checked apart, since the collector can make some. */
	if (err && err != ENOSPC) {
		printf("cannot be written: %s; mend that, or choose another 'directory'",
		       strerror(err));
		return;
	}
	if (is_under_any(real, trial->sandbox.read_only) &&
	    !is_under_any(real, trial->sandbox.writable)) {
		printf("is read-only to " SERVICE "; choose another 'directory', or make it, and "
		       "give the service ReadWritePaths= with 'systemctl edit'");
		return;
	}
	if (trial->sandbox.overrides_modes)
		return;
	give_up_overriding();
	if (try_a_file(real) == EACCES)
		printf("is closed to " SERVICE ", which is held to the mode of %s (%03o, uid %u); "
		       "make it root's and writable, or choose another 'directory'",
		       real, status.st_mode & ACCESSPERMS, status.st_uid);
}

const char *obstacle_to_dumps(const char *directory, bool in_service)
{
	struct trial trial = { directory, { "", "", true } };
	struct job job = { .function = print_obstacle, .context = &trial };
	const char *obstacle;

	if (in_service)
		trial.sandbox = service_sandbox();
	run_jobs(&job, 1, TIMEOUT);
	obstacle = job.problem ? intern_format("does not answer: a trial write %s", job.problem) :
				 intern(job.output.data);
	text_free(&job.output);
	return obstacle;
}
