// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "base/file.h"
#include "base/job.h"
#include "base/map.h"
#include "base/memory.h"
#include "host/openibd.h"

#define SETTINGS "/etc/infiniband/openib.conf"
#define OUR_HOOK "/etc/infiniband/rdma-qperr-hook"
#define DANGER "'openibd restart' would stop halfway, and leave this host without RDMA"
#define TIMEOUT_SECONDS 10

/* The settings are a shell script. */
static const char *find_stop_hook(void)
{
	struct job job = { .argv = { "bash", "-c",
				     "source " SETTINGS
				     " &>/dev/null; printf %s \"$OPENIBD_PRE_STOP\"" } };
	const char *path;

	run_jobs(&job, 1, TIMEOUT_SECONDS);
	path = job.output.length ? intern(job.output.data) : "/etc/infiniband/pre-stop-hook.sh";
	text_free(&job.output);
	return path;
}

static bool calls_our_hook(const char *path)
{
	AUTO_FREE char *script = read_value("%s", path);
	char *line, *cursor = script;

	while (script && (line = next_line(&cursor))) {
		line[strcspn(line, "#")] = '\0';
		if (strstr(line, OUR_HOOK " stop"))
			return true;
	}
	return false;
}

const char *openibd_problem(void)
{
	const char *path;

	if (access(SETTINGS, F_OK))
		return NULL;
	if (access(OUR_HOOK, F_OK))
		return DANGER "; install the modules with DKMS again, which adds " OUR_HOOK;
	path = find_stop_hook();
	if (!calls_our_hook(path))
		return intern_format(DANGER "; add the line '" OUR_HOOK " stop' to %s", path);
	if (access(path, X_OK))
		return intern_format(DANGER "; run 'sudo chmod +x %s'", path);
	return NULL;
}
