// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>

#include "base/job.h"
#include "base/memory.h"
#include "host/baseline.h"
#include "host/details.h"
#include "host/probe.h"

#define MAX_DETAIL 1024

struct request {
	struct record **records;
	size_t count;
	const char *load_id;
};

/* In the child: the record that detail() is about. */
static size_t current;

void detail(const char *key, const char *value)
{
	AUTO_TEXT struct text escaped = {};

	if (!value || !*value)
		return;
	text_escape(&escaped, value, strnlen(value, MAX_DETAIL));
	printf("%zu %s %s\n", current, key, escaped.data);
}

static void find_paths_of_all(const void *context)
{
	const struct request *request = context;

	for (current = 0; current < request->count; current++) {
		find_probe_details(request->records[current], request->load_id);
		find_path_details(request->records[current]);
	}
}

static void find_owners_of_all(const void *context)
{
	const struct request *request = context;

	for (current = 0; current < request->count; current++) {
		find_owner_details(request->records[current]);
		/* The next one may hang. */
		fflush(stdout);
	}
}

static void find_counters_of_all(const void *context)
{
	const struct request *request = context;

	for (current = 0; current < request->count; current++)
		find_counter_details(request->records[current]);
}

static void take_details(const struct request *request, struct text *output)
{
	char *line, *value, *cursor = output->data;
	size_t index;

	/* A child that was cut off may leave half a line. */
	while (cursor && strchr(cursor, '\n') && (line = next_line(&cursor))) {
		index = strtoul(line, &line, 10);
		value = *line == ' ' ? strchr(line + 1, ' ') : NULL;
		if (!value || index >= request->count)
			continue;
		*value = '\0';
		record_set(request->records[index], line + 1, value + 1);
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
		take_details(&request, &jobs[i].output);
		text_free(&jobs[i].output);
		problem = problem ?: jobs[i].problem;
	}
	return problem;
}
