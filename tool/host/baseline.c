// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "host/baseline.h"
#include "host/port_counters.h"
#include "model/facts.h"

#define FOLDER RUN_DIRECTORY "/baselines"
#define SAMPLES_KEPT 60
#define MAX_WINDOW_SECONDS 900

/* Traffic and settings, which say nothing about a fault by rising. */
static bool is_routine(const char *name)
{
	static const char *const parts[] = { "lifespan", "pkts",      "Pkts",	 "packets",
					     "bytes",	 "Octets",    "_data",	 "rdma_",
					     "Rdma",	 "_requests", "active_", "deferred",
					     "_wait",	 "Segs",      "_req" };
	size_t i;

	if (strstr(name, "err") || strstr(name, "dup") || strstr(name, "seq") ||
	    strcasestr(name, "retrans") || strcasestr(name, "discard"))
		return false;
	for (i = 0; i < ARRAY_SIZE(parts); i++) {
		if (strstr(name, parts[i]))
			return true;
	}
	return false;
}

/* Lines of "\nDEV/PORT/NAME=VALUE". @port is a number or a pattern. */
static void sample_counters(struct text *text, const char *device, const char *port)
{
	AUTO_GLOB glob_t files;
	size_t i;

	find_paths(&files, RDMA_DEVICES "/%s/ports/%s/{hw_counters,counters}/*", device, port);
	for (i = 0; i < files.gl_pathc; i++) {
		const char *path = files.gl_pathv[i], *name = last_component(path);
		AUTO_FREE char *value = is_routine(name) ? NULL : read_port_counter(path);
		AUTO_FREE char *number = path_component(path, 5);

		if (value)
			text_add(text, "\n%s/%s/%s=%s", device, number, name, value);
	}
}

/* A sample's name is its monotonic time, padded so that names sort. */
static void list_samples(glob_t *samples)
{
	find_paths(samples, FOLDER "/*.[0-9][0-9][0-9]");
}

static double time_of(const char *path)
{
	return strtod(last_component(path), NULL);
}

int baseline_take(const struct map *devices)
{
	AUTO_TEXT struct text text = {};
	AUTO_FREE char *path = NULL;
	AUTO_GLOB glob_t samples;
	size_t i;

	list_samples(&samples);
	for (i = 0; i + SAMPLES_KEPT <= samples.gl_pathc; i++)
		unlink(samples.gl_pathv[i]);
	for (i = 0; i < devices->count; i++)
		sample_counters(&text, devices->entries[i]->key, "*");
	path = format_string(FOLDER "/%014.3f", monotonic_now());
	return make_directory(RUN_DIRECTORY) ?: make_directory(FOLDER) ?: replace_file(path, &text);
}

double baseline_age(void)
{
	AUTO_GLOB glob_t samples;

	list_samples(&samples);
	if (!samples.gl_pathc)
		return -1;
	return monotonic_now() - time_of(samples.gl_pathv[samples.gl_pathc - 1]);
}

static size_t count_matches(const char *text, const char *part)
{
	size_t count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

/* @port is "\nDEV/PORT/". Returns false if a counter could no longer be read. */
static bool compare_samples(const char *before, const char *after, const char *port,
			    struct text *rises)
{
	const char *line, *old;
	size_t name_end;
	long long rise;

	for (line = strstr(after, port); line; line = strstr(line + 1, port)) {
		name_end = strcspn(line, "=");
		old = memmem(before, strlen(before), line, name_end + 1);
		if (!old || !line[name_end])
			continue;
		rise = strtoll(line + name_end + 1, NULL, 10) -
		       strtoll(old + name_end + 1, NULL, 10);
		if (rise > 0)
			text_join(rises, ", ", "%.*s +%lld", (int)(name_end - strlen(port)),
				  line + strlen(port), rise);
	}
	return count_matches(after, port) >= count_matches(before, port);
}

struct window {
	char *port;
	size_t first;
	size_t last; /* past the samples for the present */
	struct text rises;
};

/* A port that the earlier sample lacks is ignored or unreadable, and so is not read now either. */
static void measure_window(struct window *window, const glob_t *samples,
			   const struct record *record)
{
	static struct text present;
	AUTO_TEXT struct text before = {}, after = {};
	const char *later;

	text_clear(&window->rises);
	read_file(samples->gl_pathv[window->first], &before);
	if (!strstr(text_of(&before), window->port))
		return;
	if (window->last < samples->gl_pathc)
		read_file(samples->gl_pathv[window->last], &after);
	else if (!strstr(text_of(&present), window->port))
		sample_counters(&present, record_get(record, KEY_DEVICE),
				record_get(record, KEY_PORT) ?: "1");
	later = after.data ?: text_of(&present);
	if (compare_samples(before.data, later, window->port, &window->rises) &&
	    !window->rises.length)
		text_add(&window->rises, "none");
}

void find_counter_details(const struct record *record, struct details *found)
{
	static struct window last;
	static glob_t samples;
	double end = origin_mono(record), start = end - retry_budget(record), length;
	AUTO_FREE char *port = format_string("\n%s/%s/", record_get(record, KEY_DEVICE),
					     record_get(record, KEY_PORT) ?: "1");
	size_t first = 0, after;
	char seconds[32];

	if (!samples.gl_pathc)
		list_samples(&samples);
	/* A QP that has not failed is of interest as the other end of one that just did. */
	if (record_is(record, KEY_STATUS, "live"))
		end = monotonic_now();
	if (!has_failed(record))
		start = end - 120;
	for (after = 0; after < samples.gl_pathc && time_of(samples.gl_pathv[after]) < end;
	     after++) {
		if (time_of(samples.gl_pathv[after]) <= start ||
		    time_of(samples.gl_pathv[after]) <= birth_mono(record))
			first = after;
	}
	if (!after)
		return;
	length = (after < samples.gl_pathc ? time_of(samples.gl_pathv[after]) : monotonic_now()) -
		 time_of(samples.gl_pathv[first]);
	if (length > MAX_WINDOW_SECONDS)
		return;
	if (!equals(port, last.port) || first != last.first || after != last.last) {
		free(last.port);
		last = (struct window){ copy_string(port), first, after, last.rises };
		measure_window(&last, &samples, record);
	}
	snprintf(seconds, sizeof(seconds), "%.0f", length);
	put_detail(found, KEY_COUNTER_RISES, last.rises.data);
	put_detail(found, KEY_COUNTER_WINDOW, last.rises.length ? seconds : NULL);
}
