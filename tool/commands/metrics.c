// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "commands/command.h"
#include "diagnose/diagnosis.h"
#include "input/live.h"
#include "model/facts.h"
#include "report/print.h"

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

static json *samples_of(json *metrics, const char *name, const char *help)
{
	json *family = get_child(metrics, name);

	if (!family) {
		family = put_child(metrics, name, json_object_new_object());
		put_string(family, "help", help);
	}
	return array_at(family, "samples");
}

/* Takes @labels. Returns the sample that has them, which is made if need be. */
static json *sample_with(json *samples, json *labels)
{
	json *sample;
	size_t i;

	for (i = 0; (sample = item_at(samples, i)); i++) {
		if (json_object_equal(get_child(sample, "labels"), labels)) {
			json_object_put(labels);
			return sample;
		}
	}
	sample = add_object(samples);
	put_child(sample, "labels", labels);
	return sample;
}

static void add_counter(json *metrics, const struct family *family, const char *counters)
{
	AUTO_FREE char *lines = copy_string(counters);
	json *labels, *samples = samples_of(metrics, family->name, family->help);
	char *line, *value, *cursor = lines;

	while ((line = next_line(&cursor)) && (value = strstr(line, ": "))) {
		AUTO_FREE char *device = path_component(line, 3);

		*value = '\0';
		if (!equals(last_component(line), family->file))
			continue;
		labels = json_object_new_object();
		put_string(labels, "device", starts_with(line, MODULE_DEVICES) ? device : NULL);
		put_string(labels, "what", family->what);
		put_number(sample_with(samples, labels), "value", strtoll(value + 2, NULL, 10));
	}
}

static json *port_labels(const struct record *record)
{
	json *labels = json_object_new_object();

	put_string(labels, "device", record_get(record, "device"));
	put_string(labels, "port", record_get(record, "port"));
	return labels;
}

static void add_failure(json *metrics, const struct record *record)
{
	struct diagnosis diagnosis = diagnose(record, NULL);
	json *sample, *labels = port_labels(record);
	double time;

	/* Anyone can choose a process's name, and labels must be few. */
	put_string(labels, "owner", is_process(record) ? "process" : record_get(record, "owner"));
	put_string(labels, "cause", record_get(record, "cause"));
	put_string(labels, "verdict", verdict_name(&diagnosis));
	sample = sample_with(samples_of(metrics, "retained_failures",
					"Failed records that are kept."),
			     labels);
	put_number(sample, "value", json_object_get_int64(get_child(sample, "value")) + 1);
	if (parse_wall_time(origin_at(record), &time))
		put_seconds(sample_with(samples_of(metrics, "last_failure_timestamp_seconds",
						   "When a QP last failed."),
					port_labels(record)),
			    "value", time);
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

static void write_metrics(struct text *out, json *metrics)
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

static int run(const struct arguments *arguments)
{
	const char *problem = arguments->from ? NULL : module_problem();
	AUTO_SNAPSHOT struct snapshot snapshot = {};
	json *metrics = json_object_new_object();
	AUTO_TEXT struct text text = {};
	size_t i;

	/* An old file must not go on saying that all is well. */
	put_number(sample_with(samples_of(metrics, "up", "Whether the recorder can be read."),
			       json_object_new_object()),
		   "value", !problem);
	if (problem)
		warn("%s", problem);
	else
		load_filtered(&snapshot, arguments, WITH_COUNTERS);
	for (i = 0; !problem && i < ARRAY_SIZE(families); i++)
		add_counter(metrics, &families[i], text_of(&snapshot.counters));
	for (i = 0; i < snapshot.failures.count; i++)
		add_failure(metrics, snapshot.failures.items[i]);
	if (print_options.json) {
		print_answer(metrics, NULL);
	} else {
		write_metrics(&text, metrics);
		json_object_put(metrics);
		write_output(arguments, &text, 0644);
	}
	return !!problem;
}

const struct command metrics_command = {
	.name = "metrics",
	.summary = "Print counters for Prometheus",
	.help = "Use -o to write a file for node_exporter's textfile collector.\n",
	.examples = "  rdma-qperr metrics -o /var/lib/prometheus/node-exporter/rdma_qperr.prom\n",
	.options = { "output", "from" },
	.run = run,
};
