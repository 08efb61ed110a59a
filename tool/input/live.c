// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "host/frozen.h"
#include "host/saved_facts.h"
#include "input/live.h"
#include "model/facts.h"
#include "model/gaps.h"
#include "model/outage.h"

const char *module_problem(void)
{
	struct statfs filesystem;

	if (!access(MODULE_DEBUGFS "/failures", R_OK))
		return NULL;
	if (access(MODULE_SYSFS, F_OK))
		return "the module is not loaded; run 'sudo modprobe rdma_qperr'";
	if (statfs("/sys/kernel/debug", &filesystem) || filesystem.f_type != DEBUGFS_MAGIC)
		return "debugfs is not mounted; run 'sudo mount -t debugfs none /sys/kernel/debug'";
	if (access(MODULE_DEBUGFS "/failures", R_OK) && errno != ENOENT)
		return "not permitted to read the records; run it as root, with sudo";
	return NULL;
}

/* Returns NULL, or what went wrong. A file that @may_vanish need not be readable. */
static const char *read_records(const char *path, struct records *records, bool may_vanish)
{
	AUTO_TEXT struct text text = {};
	int err = read_file(path, &text);
	const char *problem;

	if (err)
		return may_vanish ? NULL : intern_format("cannot read %s: %s", path, strerror(err));
	problem = records_parse(records, text.data, text.length);
	return problem ? intern_format("%s: %s", path, problem) : NULL;
}

const char *module_read_others(struct snapshot *snapshot)
{
	struct records *others = &snapshot->others;
	const char *problem = NULL;
	AUTO_GLOB glob_t files;
	size_t i, kept = 0;

	/* A device may go at any time, and its file with it. */
	find_paths(&files, MODULE_DEBUGFS "/*/records");
	for (i = 0; i < files.gl_pathc && !problem; i++)
		problem = read_records(files.gl_pathv[i], others, true);
	for (i = 0; i < others->count; i++) {
		if (has_failed(others->items[i]))
			record_free(others->items[i]);
		else
			others->items[kept++] = others->items[i];
	}
	others->count = kept;
	return problem;
}

void module_read_counters(struct text *counters)
{
	AUTO_GLOB glob_t files;
	size_t i;

	find_paths(&files, "{" MODULE_DEVICES "/*," MODULE_SYSFS "/{stats,hooks,parameters}}/*");
	for (i = 0; i < files.gl_pathc; i++) {
		AUTO_FREE char *value = read_value("%s", files.gl_pathv[i]);
		AUTO_FREE char *path = escape_string(files.gl_pathv[i]);

		if (value && *value)
			text_add(counters, "%s: %s\n", path, value);
	}
}

static void find_recoveries(struct snapshot *snapshot, bool has_others)
{
	AUTO_SNAPSHOT struct snapshot later = {};

	if (!any_awaits_recovery(&snapshot->failures))
		return;
	if (!has_others)
		module_read_others(&later);
	note_recoveries(&snapshot->failures, has_others ? &snapshot->others : &later.others);
	/* The record of the connection that ended an outage may not be kept for long. */
	saved_facts_keep(&snapshot->failures, snapshot->load_id);
}

const char *module_read(struct snapshot *snapshot, unsigned int parts)
{
	const char *problem = module_problem();
	struct utsname system;

	if (problem)
		return problem;
	uname(&system);
	snapshot->host = escape_string(system.nodename);
	snapshot->taken_at = format_wall_time(wall_now());
	snapshot->load_id = read_value(MODULE_SYSFS "/stats/load_id");
	if (!snapshot->load_id)
		return "the module was unloaded";
	if (parts & WITH_GAPS)
		module_read_counters(&snapshot->counters);
	if (sum_of_counter(text_of(&snapshot->counters), "unverified", NULL))
		parts |= WITH_OTHERS;
	/* In this order, a QP that fails meanwhile is in one list or the other. */
	if (parts & WITH_OTHERS)
		problem = module_read_others(snapshot);
	/* A module that was loaded before an upgrade may lack these two. */
	problem = problem ?: read_records(MODULE_DEBUGFS "/stalls", &snapshot->stalls, true);
	problem = problem ?: read_records(MODULE_DEBUGFS "/crashes", &snapshot->crashes, true);
	if (!problem)
		problem = read_records(MODULE_DEBUGFS "/failures", &snapshot->failures, false);
	if (problem)
		return problem;
	saved_facts_apply(&snapshot->failures, snapshot->load_id);
	if (parts & (WITH_RECOVERIES | WITH_GAPS))
		find_recoveries(snapshot, parts & WITH_OTHERS);
	if (parts & WITH_TROUBLES)
		mark_frozen_owners(&snapshot->others);
	read_file(MODULE_DEBUGFS "/events", &snapshot->events);
	if (parts & WITH_COUNTERS && !snapshot->counters.length)
		module_read_counters(&snapshot->counters);
	return NULL;
}

/* sysfs wakes a reader only for changes since its last read. */
static bool rearm(int watch)
{
	char value[32];

	return pread(watch, value, sizeof(value), 0) > 0;
}

int module_watch(void)
{
	int watch = open(MODULE_SYSFS "/stats/last_id", O_RDONLY | O_CLOEXEC);

	if (watch < 0 || rearm(watch))
		return watch;
	close(watch);
	return -1;
}

bool module_await(int watch, int timeout_ms)
{
	struct pollfd changed = { .fd = watch, .events = POLLPRI };

	poll(&changed, 1, timeout_ms);
	return rearm(watch);
}
