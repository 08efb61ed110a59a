// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>

#include "base/job.h"
#include "base/memory.h"
#include "host/baseline.h"
#include "host/details.h"
#include "host/probe.h"
#include "host/saved_facts.h"

struct request {
	struct record **records;
	size_t count;
	const char *load_id;
};

/* From a child to its parent: lines of "INDEX KEY VALUE". */
static void send_details(size_t index, struct details *found)
{
	size_t i;

	for (i = 0; i < found->count; i++)
		printf("%zu %s %s\n", index, key_name(found->items[i].key), found->items[i].value);
	details_free(found);
}

static void find_paths_of_all(const void *context)
{
	const struct request *request = context;
	struct details found = {};
	size_t i;

	for (i = 0; i < request->count; i++) {
		find_probe_details(request->records[i], request->load_id, &found);
		find_path_details(request->records[i], &found);
		send_details(i, &found);
	}
}

static void find_owners_of_all(const void *context)
{
	const struct request *request = context;
	struct details found = {};
	size_t i;

	for (i = 0; i < request->count; i++) {
		find_owner_details(request->records[i], &found);
		send_details(i, &found);
		/* The next one may hang. */
		fflush(stdout);
	}
}

static void find_counters_of_all(const void *context)
{
	const struct request *request = context;
	struct details found = {};
	size_t i;

	for (i = 0; i < request->count; i++) {
		find_counter_details(request->records[i], &found);
		send_details(i, &found);
	}
}

static void receive_details(const struct request *request, struct text *output)
{
	char *line, *value, *cursor = output->data;
	const struct key_row *key;
	struct record *record;
	size_t index;

	/* A child that was cut off may leave half a line. */
	while (cursor && strchr(cursor, '\n') && (line = next_line(&cursor))) {
		index = strtoul(line, &line, 10);
		value = *line == ' ' ? strchr(line + 1, ' ') : NULL;
		if (!value || index >= request->count)
			continue;
		*value = '\0';
		key = key_named(line + 1);
		record = request->records[index];
		if (key->id && !(key->flags & FIRST_COUNTS && record_get(record, key->id)))
			record_set(record, key->id, value + 1);
	}
}

/* In children: a command line hangs with its process's storage, and a counter with the firmware. */
const char *details_add(struct record **records, size_t count, const char *load_id, double timeout)
{
	struct request request = { records, count, load_id };
	struct job jobs[] = {
		{ .function = find_owners_of_all, .context = &request },
		{ .function = find_paths_of_all, .context = &request },
		{ .function = find_counters_of_all, .context = &request },
	};
	const char *problem = NULL;
	size_t i;

	if (!count)
		return NULL;
	run_jobs(jobs, ARRAY_SIZE(jobs), timeout);
	for (i = 0; i < ARRAY_SIZE(jobs); i++) {
		receive_details(&request, &jobs[i].output);
		text_free(&jobs[i].output);
		problem = problem ?: jobs[i].problem;
	}
	saved_facts_keep(&(struct records){ records, count }, load_id);
	return problem;
}
