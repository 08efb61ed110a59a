// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "collect/build.h"
#include "collect/holders.h"
#include "collect/sources.h"
#include "host/details.h"
#include "host/frozen.h"
#include "model/facts.h"
#include "model/refusal.h"
#include "report/summary.h"

#define FIRST_LOOKUPS 64

/* Time can run out, so each holder's first records come before anyone's many. */
static void order_fairly(struct records *ordered, const struct records *records)
{
	size_t i, place;
	int late;

	for (late = 0; late < 2; late++) {
		AUTO_MAP struct map holders = {};

		for (i = 0; i < records->count; i++) {
			place = count_for(&holders, holder_of(records->items[i]), 1);
			if (late ? place > FIRST_LOOKUPS : place <= FIRST_LOOKUPS)
				records_add(ordered, records->items[i]);
		}
	}
}

void add_details(const struct snapshot *snapshot, const struct records *records, double timeout,
		 struct text *notes)
{
	struct records ordered = {};
	const char *problem;

	order_fairly(&ordered, records);
	problem = details_add(ordered.items, ordered.count, snapshot->load_id, timeout);
	free(ordered.items);
	if (problem)
		text_add(notes, "missing: some records' details (%s)\n", problem);
}

void write_summary(struct dump *dump, const struct snapshot *snapshot)
{
	struct snapshot copy = { snapshot->host, snapshot->load_id, snapshot->taken_at,
				 .events = snapshot->events };
	AUTO_SOURCE struct source source = {};
	AUTO_FREE char *summary = NULL;
	size_t length;
	FILE *out = open_memstream(&summary, &length);

	if (!out)
		out_of_memory();
	dump_records(dump, "failures", &copy.failures);
	dump_records(dump, "stalls", &copy.stalls);
	dump_records(dump, "crashes", &copy.crashes);
	source_from_snapshot(&source, &copy, WITH_TROUBLES);
	records_free(&copy.failures);
	records_free(&copy.stalls);
	records_free(&copy.crashes);
	draw_dump_summary(out, &source, snapshot->taken_at);
	fclose(out);
	text_append(dump_add(dump, "summary.txt"), summary, length);
}

void write_surroundings(struct dump *dump, const struct snapshot *snapshot)
{
	records_write(&snapshot->crashes, dump_add(dump, "crashes"));
	records_write(&snapshot->others, dump_add(dump, "others"));
	text_add(dump_add(dump, "events"), "%s", text_of(&snapshot->events));
	text_add(dump_add(dump, "counters"), "%s", text_of(&snapshot->counters));
}

/* A dump with no failure or stall belongs to whoever crashed, or was refused, last. */
static void count_other_holder(struct contents *contents, const struct snapshot *snapshot)
{
	const struct record *last = NULL;
	AUTO_RECORDS struct records refusals = {};
	size_t i;

	if (snapshot->crashes.count)
		last = snapshot->crashes.items[snapshot->crashes.count - 1];
	refusals_parse(&refusals, text_of(&snapshot->events));
	for (i = 0; i < refusals.count; i++) {
		if (refusal_stands(refusals.items[i]) &&
		    (!last || origin_mono(refusals.items[i]) > origin_mono(last)))
			last = refusals.items[i];
	}
	if (last)
		count_for(&contents->holders, holder_of(last), 1);
}

void dump_describe(struct dump *dump, const struct snapshot *snapshot, uint64_t failed,
		   const char *notes)
{
	AUTO_CONTENTS struct contents contents = { failed };
	size_t i;

	for (i = 0; i < snapshot->failures.count; i++)
		contents_add(&contents, snapshot->failures.items[i], FAILURE);
	for (i = 0; i < snapshot->stalls.count; i++)
		contents_add(&contents, snapshot->stalls.items[i], STALL);
	if (!contents.holders.count)
		count_other_holder(&contents, snapshot);
	contents.summarised = snapshot->failures.count + snapshot->stalls.count;
	write_manifest(dump_add(dump, "manifest"), snapshot, &contents, notes);
	records_write(&snapshot->failures, dump_add(dump, "failures"));
	records_write(&snapshot->stalls, dump_add(dump, "stalls"));
	write_surroundings(dump, snapshot);
	write_summary(dump, snapshot);
}

static int newest_first(const void *a, const void *b)
{
	return compare_numbers(origin_mono(*(struct record *const *)b),
			       origin_mono(*(struct record *const *)a));
}

void prepare_others(struct snapshot *snapshot, double timeout, struct text *notes)
{
	struct records *others = &snapshot->others;
	AUTO_MAP struct map holders = {};
	size_t i, kept = 0;

	sort(others->items, others->count, sizeof(void *), newest_first);
	for (i = 0; i < others->count; i++) {
		if (has_room_for(&holders, kept, others->items[i]))
			others->items[kept++] = others->items[i];
		else
			record_free(others->items[i]);
	}
	if (kept < others->count)
		text_add(notes, "missing: %zu of the oldest live or closed records\n",
			 others->count - kept);
	others->count = kept;
	mark_frozen_owners(others);
	add_details(snapshot, others, timeout, notes);
	add_details(snapshot, &snapshot->crashes, timeout, notes);
}

void dump_build(struct dump *dump, const struct snapshot *snapshot, uint64_t failed,
		const struct config *config, const char *notes)
{
	AUTO_FREE char *now = format_wall_time(wall_now());
	AUTO_TEXT struct text all_notes = {};
	AUTO_DUMP struct dump sources = {};
	size_t i;

	text_add(&all_notes, "gathered_at: %s\n%s", now, notes);
	gather_sources(&sources, snapshot, config, &all_notes);
	dump_describe(dump, snapshot, failed, all_notes.data);
	for (i = 0; i < sources.count; i++)
		text_append(dump_add(dump, sources.members[i].name),
			    sources.members[i].content.data, sources.members[i].content.length);
}
