// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "decode/counter_table.h"
#include "diagnose/health/link.h"
#include "host/counter_sample.h"

static enum counter_kind kind_of(const struct counter_rise *counter)
{
	const struct counter_row *row = counter_on(NULL, counter->name);

	return row ? row->kind : COUNTS_OTHER;
}

static void add_interval(struct counter_rises *totals, const char *before, const char *after,
			 const struct rdma_port *port)
{
	struct counter_rises rises = {};
	struct counter_rise *total;
	bool went_down = false;
	size_t i;

	compare_samples(before, after, port, &rises);
	for (i = 0; i < rises.count; i++)
		went_down |= kind_of(&rises.items[i]) == COUNTS_FLAPS && rises.items[i].rise;
	for (i = 0; i < rises.count; i++) {
		total = rise_named(totals, rises.items[i].name);
		total->is_full = rises.items[i].is_full;
		if (!went_down || kind_of(total) != COUNTS_BAD_SIGNAL)
			total->rise += rises.items[i].rise;
	}
	free(rises.items);
}

static void judge_counter(struct link_quality *link, const struct counter_rise *counter)
{
	uint64_t downs = counter->rise / (equals(counter->name, "carrier_changes") ? 2 : 1);
	enum counter_kind kind = kind_of(counter);

	if (kind != COUNTS_FLAPS && kind != COUNTS_CORRUPTION && kind != COUNTS_BAD_SIGNAL)
		return;
	if (counter->is_full)
		link->full_counter = counter->name;
	if (kind == COUNTS_FLAPS && downs > link->times_down)
		link->times_down = downs;
	if (kind != COUNTS_FLAPS && !link->corruption &&
	    exceeds_limit(counter_on(NULL, counter->name), counter->rise, LINK_WINDOW_SECONDS))
		link->corruption = intern_format("%s +%ju", counter->name, counter->rise);
}

struct link_quality judge_link(const struct port_status *status, const struct baselines *earlier)
{
	const char *sample, *before = NULL, *present = text_of(&status->sample);
	struct counter_rises totals = {};
	struct link_quality link = {};
	size_t i;

	for (i = 0; i < earlier->count; i++) {
		sample = text_of(&earlier->samples[i]);
		if (!sample_has_port(sample, &status->port))
			continue;
		if (before)
			add_interval(&totals, before, sample, &status->port);
		before = sample;
	}
	add_interval(&totals, before ?: present, present, &status->port);
	for (i = 0; i < totals.count; i++)
		judge_counter(&link, &totals.items[i]);
	free(totals.items);
	return link;
}
