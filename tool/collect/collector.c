// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "collect/build.h"
#include "collect/collector.h"
#include "collect/journal.h"
#include "collect/store.h"
#include "collect/storm.h"
#include "model/facts.h"

#define MAX_STORM 16384
/* The failure that keeps us busy for longer has a uevent of its own, which starts us again. */
#define MAX_RUN_SECONDS 60

static int by_id(const void *id, const void *record)
{
	return compare_numbers((double)*(const int64_t *)id,
			       (double)record_number(*(struct record *const *)record, KEY_ID));
}

/* A record goes on changing: its cause can improve, and its QP is torn down. */
static bool refresh_failure(struct storm *storm, struct record **fresh)
{
	int64_t id = record_number(*fresh, KEY_ID);
	struct record **saved = storm->failures.count ?
					bsearch(&id, storm->failures.items, storm->failures.count,
						sizeof(void *), by_id) :
					NULL;
	const struct key_row *key;
	bool changed = false;

	for (key = key_rows; saved && key->name; key++)
		changed |= key->flags & CHANGES_LATE && record_get(*fresh, key->id) &&
			   !record_is(*saved, key->id, record_get(*fresh, key->id));
	if (!changed)
		return false;
	record_inherit(*fresh, *saved);
	record_free(*saved);
	*saved = *fresh;
	*fresh = NULL;
	return true;
}

static bool ends_storm(const struct config *config, const struct storm *storm,
		       const struct record *next)
{
	size_t count = storm->failures.count;

	return count >= MAX_STORM ||
	       (count &&
		origin_mono(next) > origin_mono(storm->failures.items[count - 1]) + config->quiet);
}

/* The dump first, the cursor last: a pass that is cut short is simply repeated. */
static int save_storm(const struct config *config, struct snapshot *snapshot, struct storm *storm,
		      size_t first_new)
{
	AUTO_FREE char *name = storm_dump_name(storm, snapshot->load_id);
	AUTO_FREE char *path = format_string("%s/%s", config->directory, name);
	struct snapshot of_storm = *snapshot;
	AUTO_TEXT struct text notes = {};
	AUTO_DUMP struct dump dump = {};
	int err;

	of_storm.failures = storm->failures;
	add_details(snapshot, storm->failures.items + first_new, storm->failures.count - first_new,
		    config->source_timeout / 2, &notes);
	dump_build(&dump, &of_storm, config->source_timeout, &notes);
	snapshot->others = of_storm.others;
	err = store_stage(config, name, &dump) ?: storm_save(storm, snapshot->load_id);
	if (!err)
		journal_failures(&storm->failures, first_new, path);
	return err;
}

/* Returns how many dumps it wrote, or -1. */
static int run_pass(const struct config *config, struct snapshot *snapshot, struct storm *storm)
{
	size_t i, first_new = storm->failures.count;
	int written = 0;
	struct record **record;
	bool changed = false;
	int err = 0;

	for (i = 0; i < snapshot->failures.count && !err; i++) {
		record = &snapshot->failures.items[i];
		if (record_number(*record, KEY_ID) <= storm->cursor) {
			changed |= refresh_failure(storm, record);
			continue;
		}
		if (config_ignores(config, record_get(*record, KEY_OWNER)))
			continue;
		if (ends_storm(config, storm, *record)) {
			err = changed ? save_storm(config, snapshot, storm, first_new) : 0;
			written += changed;
			records_free(&storm->failures);
			first_new = 0;
		}
		if (!storm->failures.count)
			record_set(*record, KEY_STORM_AT, origin_at(*record) ?: "");
		storm->cursor = record_number(*record, KEY_ID);
		records_add(&storm->failures, *record);
		*record = NULL;
		changed = true;
	}
	if (changed && !err)
		err = save_storm(config, snapshot, storm, first_new);
	if (!err)
		return written + changed;
	warn("cannot write to %s: %s; the failures stay in the kernel for the next try",
	     RUN_DIRECTORY, strerror(err));
	return -1;
}

static int read_and_save(const struct config *config)
{
	AUTO_SNAPSHOT struct snapshot snapshot = {};
	const char *problem = snapshot_load(&snapshot, NULL, WITH_OTHERS | WITH_COUNTERS);
	struct storm storm;
	int written;

	if (problem) {
		warn("%s", problem);
		return -1;
	}
	storm_load(&storm, snapshot.load_id);
	written = run_pass(config, &snapshot, &storm);
	records_free(&storm.failures);
	return written;
}

bool collect(const struct config *config)
{
	double deadline = monotonic_now() + MAX_RUN_SECONDS;
	int lock = store_lock("collect", true);
	bool delivered = true;
	int written = 1;

	if (lock < 0) {
		warn("cannot lock a file in %s: %s; run it as root", RUN_DIRECTORY,
		     strerror(-lock));
		return false;
	}
	/* Dumps that wait are delivered even if the module has gone. */
	if (access(MODULE_SYSFS, F_OK)) {
		written = 0;
		delivered = store_deliver(config);
	}
	while (written > 0 && monotonic_now() < deadline) {
		written = read_and_save(config);
		/* Once a disk has hung, it is not waited for again. */
		delivered = delivered && written >= 0 && store_deliver(config);
	}
	close(lock);
	return delivered;
}
