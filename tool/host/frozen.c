// SPDX-License-Identifier: GPL-2.0
#include <poll.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "host/frozen.h"
#include "host/lookup.h"
#include "model/facts.h"

/* In uninterruptible sleep for this long, without being woken once. */
#define STUCK_SECONDS 2.0
#define LOOK_AGAIN_MS 50

struct sleeper {
	char *path; /* of a thread's status */
	char *switches;
	struct map_entry *owner;
};

struct sleepers {
	struct sleeper *items;
	size_t count;
};

static char state_in(const char *status)
{
	const char *line = status ? strstr(status, "\nState:\t") : NULL;

	return (char)(line ? line[strlen("\nState:\t")] : 0);
}

static char *switches_in(const char *status)
{
	const char *line = status ? strstr(status, "\nvoluntary_ctxt_switches:") : NULL;

	return copy_bytes(line ?: "", line ? strcspn(line + 1, "\n") + 1 : 0);
}

static void look_at_threads(struct map_entry *owner, struct sleepers *sleepers)
{
	AUTO_GLOB glob_t threads;
	size_t i;

	find_paths(&threads, "/proc/%s/task/*/status", owner->key);
	for (i = 0; i < threads.gl_pathc && !owner->value; i++) {
		AUTO_FREE char *status = read_value("%s", threads.gl_pathv[i]);

		if (state_in(status) == 'T')
			owner->value = (void *)"stopped";
		/* A tracer stops a thread at every system call, and lets it go at once. */
		if (state_in(status) != 'D' && state_in(status) != 't')
			continue;
		sleepers->items = grow(sleepers->items, sleepers->count, sizeof(*sleepers->items));
		sleepers->items[sleepers->count++] = (struct sleeper){
			copy_string(threads.gl_pathv[i]), switches_in(status), owner
		};
	}
}

static void drop_sleeper(struct sleepers *sleepers, size_t index)
{
	free(sleepers->items[index].path);
	free(sleepers->items[index].switches);
	sleepers->items[index] = sleepers->items[--sleepers->count];
}

static void watch_sleepers(struct sleepers *sleepers)
{
	double deadline = monotonic_now() + STUCK_SECONDS;
	bool is_last = false;
	size_t i;

	while (sleepers->count) {
		poll(NULL, 0, LOOK_AGAIN_MS);
		is_last = monotonic_now() > deadline;
		for (i = sleepers->count; i--;) {
			AUTO_FREE char *status = read_value("%s", sleepers->items[i].path);
			AUTO_FREE char *switches = switches_in(status);
			bool sleeps = equals(switches, sleepers->items[i].switches) &&
				      (state_in(status) == 'D' || state_in(status) == 't');

			if (sleeps && is_last)
				sleepers->items[i].owner->value =
					(void *)(state_in(status) == 'D' ? "blocked" : "stopped");
			if (!sleeps || is_last)
				drop_sleeper(sleepers, i);
		}
	}
	free(sleepers->items);
}

static bool is_live_process(const struct record *record)
{
	return record_is(record, KEY_STATUS, "live") && record_number(record, KEY_PID) > 0;
}

void mark_frozen_owners(const struct records *records)
{
	AUTO_MAP struct map owners = {};
	struct sleepers sleepers = {};
	struct record *record;
	const char *state;
	size_t i;

	for (i = 0; i < records->count; i++) {
		record = records->items[i];
		if (!is_live_process(record) || map_find(&owners, record_get(record, KEY_PID)))
			continue;
		map_add(&owners, record_get(record, KEY_PID));
		if (is_same_process(record))
			look_at_threads(owners.entries[owners.count - 1], &sleepers);
	}
	watch_sleepers(&sleepers);
	for (i = 0; i < records->count; i++) {
		record = records->items[i];
		state = is_live_process(record) ? map_get(&owners, record_get(record, KEY_PID)) :
						  NULL;
		if (state)
			record_set(record, KEY_PROCESS, state);
	}
}
