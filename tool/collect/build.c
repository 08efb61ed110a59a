// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "collect/build.h"
#include "collect/sources.h"
#include "host/details.h"
#include "model/facts.h"
#include "report/summary.h"

#define MAX_OTHERS 16384

void add_details(const struct snapshot *snapshot, struct record **records, size_t count,
		 double timeout, struct text *notes)
{
	const char *problem = details_add(records, count, snapshot->load_id, timeout);

	if (problem)
		text_add(notes, "missing: some records' details (%s)\n", problem);
}

static enum dump_class class_of(const struct records *failures)
{
	enum dump_class dump_class = DUMP_OF_PROCESSES;
	struct cause cause;
	size_t i;

	for (i = 0; i < failures->count && dump_class != DUMP_OF_KERNEL; i++) {
		if (is_process(failures->items[i]))
			continue;
		cause = cause_of_record(failures->items[i]);
		dump_class = is_connect_failure(&cause) ? DUMP_OF_CONNECT_FAILURES : DUMP_OF_KERNEL;
	}
	return dump_class;
}

static void write_manifest(struct text *text, const struct snapshot *snapshot, const char *notes)
{
	const struct records *failures = &snapshot->failures;

	text_add(text, "dump_format: %d\ntool_version: %s\n", DUMP_FORMAT, VERSION);
	text_add(text, "host: %s\nload_id: %s\ntaken_at: %s\n", snapshot->host, snapshot->load_id,
		 snapshot->taken_at);
	text_add(text, "failures: %zu\nrank: %d\n", failures->count, class_of(failures));
	if (failures->count)
		text_add(text, "first_id: %s\nlast_id: %s\n",
			 record_get(failures->items[0], KEY_ID),
			 record_get(failures->items[failures->count - 1], KEY_ID));
	text_add(text, "%s", notes);
}

static void draw_summary(FILE *out, const struct snapshot *snapshot, const struct text *failures)
{
	struct snapshot copy = { snapshot->host, snapshot->load_id };
	AUTO_SOURCE struct source source = {};

	records_parse(&copy.failures, failures->data, failures->length);
	source_from_snapshot(&source, &copy, 0);
	records_free(&copy.failures);
	draw_dump_summary(out, &source, snapshot->taken_at);
}

void dump_describe(struct dump *dump, const struct snapshot *snapshot, const char *notes)
{
	AUTO_FREE char *summary = NULL;
	size_t length;
	FILE *out = open_memstream(&summary, &length);

	if (!out)
		out_of_memory();
	write_manifest(dump_add(dump, "manifest"), snapshot, notes);
	records_write(&snapshot->failures, dump_add(dump, "failures"));
	draw_summary(out, snapshot, dump_member(dump, "failures"));
	fclose(out);
	text_append(dump_add(dump, "summary.txt"), summary, length);
	records_write(&snapshot->others, dump_add(dump, "others"));
	text_add(dump_add(dump, "events"), "%s", text_of(&snapshot->events));
	text_add(dump_add(dump, "counters"), "%s", text_of(&snapshot->counters));
}

static int newest_first(const void *a, const void *b)
{
	return compare_numbers(origin_mono(*(struct record *const *)b),
			       origin_mono(*(struct record *const *)a));
}

void dump_build(struct dump *dump, struct snapshot *snapshot, double timeout, struct text *notes)
{
	struct records *others = &snapshot->others;
	AUTO_DUMP struct dump sources = {};
	size_t i;

	if (others->count > MAX_OTHERS) {
		text_add(notes, "missing: the %zu oldest live or closed records\n",
			 others->count - MAX_OTHERS);
		sort(others->items, others->count, sizeof(void *), newest_first);
		while (others->count > MAX_OTHERS)
			record_free(others->items[--others->count]);
	}
	add_details(snapshot, others->items, others->count, timeout / 4, notes);
	gather_sources(&sources, &snapshot->failures, timeout, notes);
	dump_describe(dump, snapshot, text_of(notes));
	for (i = 0; i < sources.count; i++)
		text_append(dump_add(dump, sources.members[i].name),
			    sources.members[i].content.data, sources.members[i].content.length);
}
