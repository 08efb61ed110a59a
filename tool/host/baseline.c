// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "decode/counter_table.h"
#include "host/baseline.h"
#include "host/counter_sample.h"
#include "model/facts.h"

#define FOLDER RUN_DIRECTORY "/baselines"
#define SAMPLES_KEPT 60
#define MAX_WINDOW_SECONDS 900
/* How long an owner's own timer is likely to have run before it gave up. */
#define OWNER_PATIENCE_SECONDS 30
#define BEFORE_OTHERS_SECONDS 120

/* A sample's name is its monotonic time, padded so that names sort. */
static void list_samples(glob_t *samples)
{
	find_paths(samples, FOLDER "/*.[0-9][0-9][0-9]");
}

static double time_of(const char *path)
{
	return strtod(last_component(path), NULL);
}

int baseline_keep(const struct text *sample)
{
	AUTO_FREE char *path = format_string(FOLDER "/%014.3f", monotonic_now());
	AUTO_GLOB glob_t samples;
	size_t i;

	list_samples(&samples);
	for (i = 0; i + SAMPLES_KEPT <= samples.gl_pathc; i++)
		unlink(samples.gl_pathv[i]);
	return make_directory(RUN_DIRECTORY)  ?:
		       make_directory(FOLDER) ?:
						replace_file(path, sample);
}

void baselines_load(struct baselines *baselines, double seconds)
{
	AUTO_GLOB glob_t found;
	size_t i;

	list_samples(&found);
	baselines->samples = allocate(found.gl_pathc, sizeof(*baselines->samples));
	for (i = 0; i < found.gl_pathc; i++) {
		if (time_of(found.gl_pathv[i]) >= monotonic_now() - seconds)
			read_file(found.gl_pathv[i], &baselines->samples[baselines->count++]);
	}
}

void baselines_free(struct baselines *baselines)
{
	while (baselines->count)
		text_free(&baselines->samples[--baselines->count]);
	free(baselines->samples);
}

double baseline_age(void)
{
	AUTO_GLOB glob_t samples;

	list_samples(&samples);
	if (!samples.gl_pathc)
		return -1;
	return monotonic_now() - time_of(samples.gl_pathv[samples.gl_pathc - 1]);
}

struct window {
	struct rdma_port port;
	size_t first;
	size_t last; /* past the samples for the present */
	struct counter_rises counters;
};

/* A port that the earlier sample lacks is ignored or unreadable, and so is not read now either. */
static void measure_window(struct window *window, const glob_t *samples)
{
	static struct text present;
	AUTO_TEXT struct text before = {}, after = {};

	read_file(samples->gl_pathv[window->first], &before);
	if (!sample_has_port(text_of(&before), &window->port))
		return;
	if (window->last < samples->gl_pathc)
		read_file(samples->gl_pathv[window->last], &after);
	else if (!sample_has_port(text_of(&present), &window->port))
		sample_port(&present, &window->port);
	compare_samples(before.data, after.data ?: text_of(&present), &window->port,
			&window->counters);
}

/* "none" is a claim, which a counter that was lost on the way does not bear out. */
static void describe_rises(struct text *text, const struct counter_rises *counters)
{
	const struct counter_rise *counter;
	bool any_lost = false;
	size_t i;

	for (i = 0; i < counters->count; i++) {
		counter = &counters->items[i];
		any_lost |= counter->is_lost;
		if (counter->rise)
			text_join(text, ", ", "%s +%ju", counter->name, counter->rise);
		else if (counter->is_full)
			text_join(text, ", ", "%s unknown (full)", counter->name);
	}
	if (counters->count && !text->length && !any_lost)
		text_add(text, "none");
}

/* The kinds of which some counter was read, and all stood still. */
static void describe_quiet(struct text *text, const struct counter_rises *counters,
			   const char *driver)
{
	bool was_read[COUNTER_KINDS] = {}, may_have_risen[COUNTER_KINDS] = {};
	const struct counter_rise *counter;
	const struct counter_row *row;
	enum counter_kind kind;
	size_t i;

	for (i = 0; i < counters->count; i++) {
		counter = &counters->items[i];
		row = counter_on(driver, counter->name);
		kind = row ? row->kind : COUNTS_OTHER;
		was_read[kind] = true;
		may_have_risen[kind] |= counter->rise || counter->is_full || counter->is_lost;
	}
	for (kind = COUNTS_OTHER + 1; kind < COUNTER_KINDS; kind++) {
		if (was_read[kind] && !may_have_risen[kind])
			text_join(text, " ", "%s", counter_kind_name(kind));
	}
}

/* The earliest that what led to the record's state can have begun. */
static double trouble_began(const struct record *record, double end)
{
	double healthy = record_seconds(record, KEY_LAST_HEALTHY_MONO);
	double stalled = record_seconds(record, KEY_STALLED_MONO);
	double start = (healthy >= 0 ? healthy : end) - retry_budget(record);

	if (!has_failed(record))
		start = end - BEFORE_OTHERS_SECONDS;
	else if (record_is(record, KEY_CAUSE, "owner_recovery"))
		start = fmin(start, end - OWNER_PATIENCE_SECONDS);
	if (stalled >= 0 && stalled > end - MAX_WINDOW_SECONDS / 2.0)
		start = fmin(start, stalled);
	return fmax(start, birth_mono(record));
}

void find_counter_details(const struct record *record, struct details *found)
{
	static struct window last;
	static struct text rises, quiet;
	static glob_t samples;
	/* A QP that has not failed is of interest as the other end of one that just did. */
	double end = record_is(record, KEY_STATUS, "live") ? monotonic_now() : origin_mono(record);
	double length, start = trouble_began(record, end);
	struct rdma_port port = port_of_record(record);
	size_t first = 0, after;

	if (!samples.gl_pathc)
		list_samples(&samples);
	for (after = 0; after < samples.gl_pathc && time_of(samples.gl_pathv[after]) < end;
	     after++) {
		if (time_of(samples.gl_pathv[after]) <= start)
			first = after;
	}
	if (!after)
		return;
	length = (after < samples.gl_pathc ? time_of(samples.gl_pathv[after]) : monotonic_now()) -
		 time_of(samples.gl_pathv[first]);
	if (length > MAX_WINDOW_SECONDS)
		return;
	if (port.device != last.port.device || port.number != last.port.number ||
	    first != last.first || after != last.last) {
		free(last.counters.items);
		last = (struct window){ port, first, after };
		measure_window(&last, &samples);
		text_clear(&rises);
		text_clear(&quiet);
		describe_rises(&rises, &last.counters);
		describe_quiet(&quiet, &last.counters, record_get(record, KEY_DRIVER));
	}
	if (!rises.length)
		return;
	put_detail(found, KEY_COUNTER_RISES, rises.data);
	put_detail(found, KEY_COUNTER_WINDOW, intern_format("%.0f", length));
	/* Stillness says nothing unless the window has all of the trouble in it. */
	if (time_of(samples.gl_pathv[first]) <= start)
		put_detail(found, KEY_COUNTER_QUIET, quiet.data);
}
