// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/paths.h"
#include "diagnose/diagnosis.h"
#include "report/metrics.h"

struct metrics {
	json *families;
	struct map samples; /* by family and labels */
};

struct family {
	const char *name;
	const char *help;
	const char *file; /* the module's counter */
	const char *what; /* a label, where one family has several */
};

static const struct family families[] = {
	{ "live_qps", "QPs that exist.", "live" },
	{ "failures_total", "QPs that have failed since the module was loaded.", "failed" },
	{ "closes_total", "QPs that were closed cleanly.", "closed" },
	{ "queries_total", "Queries sent to the adapter.", "queries" },
	{ "lost_total", "What the recorder could not keep or see.", "failed_dropped", "failures" },
	{ "lost_total", NULL, "unrecorded", "qps" },
	{ "lost_total", NULL, "events_lost", "events" },
	{ "lost_total", NULL, "queries_skipped", "queries" },
	{ "lost_total", NULL, "probes_missed", "probe_hits" },
};

static json *samples_of(struct metrics *metrics, const char *name, const char *help)
{
	json *family = get_child(metrics->families, name);

	if (!family) {
		family = put_child(metrics->families, name, json_object_new_object());
		put_string(family, "help", help);
	}
	return array_at(family, "samples");
}

/* Takes @labels. Returns the sample that has them, which is made if need be. */
static json *sample_with(struct metrics *metrics, const char *name, const char *help, json *labels)
{
	AUTO_FREE char *key = format_string("%s %s", name, json_object_to_json_string(labels));
	struct map_entry *sample = map_add(&metrics->samples, key);

	if (sample->value) {
		json_object_put(labels);
	} else {
		sample->value = add_object(samples_of(metrics, name, help));
		put_child(sample->value, "labels", labels);
	}
	return sample->value;
}

static void add_counter(struct metrics *metrics, const struct family *family, const char *counters)
{
	AUTO_FREE char *lines = copy_string(counters);
	char *line, *value, *cursor = lines;
	json *labels;

	/* A family is listed even if it has no sample. */
	samples_of(metrics, family->name, family->help);
	while ((line = next_line(&cursor)) && (value = strstr(line, ": "))) {
		AUTO_FREE char *device = path_component(line, 3);

		*value = '\0';
		if (!equals(last_component(line), family->file))
			continue;
		labels = json_object_new_object();
		put_string(labels, "device", starts_with(line, MODULE_DEVICES) ? device : NULL);
		put_string(labels, "what", family->what);
		put_number(sample_with(metrics, family->name, family->help, labels), "value",
			   strtoll(value + 2, NULL, 10));
	}
}

static json *port_labels(const struct observation *qp)
{
	json *labels = json_object_new_object();

	put_string(labels, "device", qp->device);
	if (qp->port >= 0)
		put_format(labels, "port", "%jd", qp->port);
	return labels;
}

static void add_failure(struct metrics *metrics, const struct observation *failure)
{
	json *sample, *labels = port_labels(failure);
	double time;

	/* Anyone can choose a process's name, and labels must be few. */
	put_string(labels, "owner", failure->owner_is_process ? "process" : failure->owner);
	put_string(labels, "cause", failure->cause.name);
	put_string(labels, "verdict", diagnose(failure, NULL).verdict->name);
	sample = sample_with(metrics, "retained_failures", "Failed records that are kept.", labels);
	put_number(sample, "value", json_object_get_int64(get_child(sample, "value")) + 1);
	if (!parse_wall_time(failure->wall_time, &time))
		return;
	sample = sample_with(metrics, "last_failure_timestamp_seconds", "When a QP last failed.",
			     port_labels(failure));
	put_seconds(sample, "value", time);
}

json *metrics_report(const struct source *source)
{
	struct metrics metrics = { json_object_new_object() };
	json *up = sample_with(&metrics, "up", "Whether the recorder can be read.",
			       json_object_new_object());
	size_t i;

	put_number(up, "value", !!source);
	for (i = 0; source && i < ARRAY_SIZE(families); i++)
		add_counter(&metrics, &families[i], text_of(&source->counters));
	for (i = 0; source && i < source->qps.count; i++)
		add_failure(&metrics, &source->qps.items[i]);
	map_free(&metrics.samples);
	return metrics.families;
}

static void write_sample(struct text *out, const char *name, json *sample)
{
	const char *at, *separator = "{";

	text_add(out, "rdma_qperr_%s", name);
	json_object_object_foreach(get_child(sample, "labels"), key, value) {
		text_add(out, "%s%s=\"", separator, key);
		for (at = json_object_get_string(value); *at; at++)
			text_add(out, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
		text_add(out, "\"");
		separator = ",";
	}
	text_add(out, "%s %s\n", *separator == ',' ? "}" : "", get_string(sample, "value"));
}

void write_metrics(struct text *out, json *metrics)
{
	size_t i;

	json_object_object_foreach(metrics, name, family) {
		text_add(out, "# HELP rdma_qperr_%s %s\n", name, get_string(family, "help"));
		text_add(out, "# TYPE rdma_qperr_%s %s\n", name,
			 ends_with(name, "_total") ? "counter" : "gauge");
		for (i = 0; i < length_of(get_child(family, "samples")); i++)
			write_sample(out, name, item_at(get_child(family, "samples"), i));
	}
}
