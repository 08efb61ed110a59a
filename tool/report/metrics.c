// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/clock.h"
#include "base/map.h"
#include "base/memory.h"
#include "diagnose/diagnosis.h"
#include "model/counters.h"
#include "report/metrics.h"

struct metrics {
	json *families;
	struct map samples; /* by family and labels */
};

enum reading {
	AS_NUMBER,
	AS_STATE, /* a label has its first word, and the value is 1 */
	AS_MILLISECONDS,
};

struct family {
	const char *name;
	const char *help;
	const char *file; /* the module's counter */
	const char *what; /* a label, where one family has several */
	enum reading reading;
};

static const struct family families[] = {
	{ "live_qps", "QPs that exist.", "live" },
	{ "failures_total", "QPs that have failed since the module was loaded.", "failed" },
	{ "stalls_total", "Times that a QP with work outstanding stopped moving.", "stalled" },
	{ "closes_total", "QPs that were closed with no known failure.", "closed" },
	{ "unverified_closes_total", "Closed QPs that may have failed unseen.", "unverified" },
	{ "queries_enabled", "Whether the adapters are asked about their QPs.", "query" },
	{ "queries_total", "Queries sent to the adapter.", "queries" },
	{ "failed_queries_total", "Queries that failed, and paused the others.", "queries_failed" },
	{ "error_counters", "Whether the adapter's error counters are trusted to show a failure.",
	  "error_counters", NULL, AS_STATE },
	{ "commands", "Whether the adapter's commands are followed, for DEVX QPs.", "commands",
	  NULL, AS_STATE },
	{ "sweep_round_seconds", "How long the last round of all QPs took.", "round_ms", NULL,
	  AS_MILLISECONDS },
	{ "lost_total", "What the recorder could not keep or see.", "failed_dropped", "failures" },
	{ "lost_total", NULL, "crashed_dropped", "crashes" },
	{ "lost_total", NULL, "stalled_dropped", "stalls" },
	{ "lost_total", NULL, "unrecorded", "qps" },
	{ "lost_total", NULL, "events_lost", "events" },
	{ "lost_total", NULL, "details_lost", "details" },
	{ "lost_total", NULL, "files_lost", "files" },
	{ "lost_total", NULL, "queries_skipped", "queries" },
	{ "lost_total", NULL, "probes_missed", "probe_hits" },
	{ "lost_total", NULL, "handlers_lost", "handlers" },
	{ "lost_total", NULL, "handshakes_lost", "handshakes" },
	{ "lost_total", NULL, "stacks_lost", "stacks" },
	{ "lost_total", NULL, "devices_lost", "devices" },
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

static json *device_labels(const char *device)
{
	json *labels = json_object_new_object();

	put_string(labels, "device", device);
	return labels;
}

static void add_counter(struct metrics *metrics, const struct family *family,
			const struct counter *counter)
{
	json *sample, *labels = device_labels(counter->of_device ? counter->folder : NULL);
	int64_t number = (int64_t)counter_number(counter);

	put_string(labels, "what", family->what);
	if (family->reading == AS_STATE)
		put_format(labels, "state", "%.*s", (int)strcspn(counter->value, ": "),
			   counter->value);
	sample = sample_with(metrics, family->name, family->help, labels);
	if (family->reading == AS_MILLISECONDS)
		put_seconds(sample, "value", (double)number / 1000);
	else
		put_number(sample, "value", family->reading == AS_STATE ? 1 : number);
}

/* Leaves out one that is not known. */
static void add_gauge(struct metrics *metrics, const char *name, const char *help, int64_t value)
{
	if (value >= 0)
		put_number(sample_with(metrics, name, help, device_labels(NULL)), "value", value);
}

static void add_counters(struct metrics *metrics, const char *text)
{
	AUTO_COUNTERS struct counters counters = {};
	int64_t failed_hooks = 0;
	size_t family, i;

	counters_parse(&counters, text);
	for (family = 0; family < ARRAY_SIZE(families); family++) {
		/* A family is listed even if it has no sample. */
		samples_of(metrics, families[family].name, families[family].help);
		for (i = 0; i < counters.count; i++) {
			if (equals(counters.items[i].name, families[family].file))
				add_counter(metrics, &families[family], &counters.items[i]);
		}
	}
	for (i = 0; i < counters.count; i++)
		failed_hooks += is_failed_hook(&counters.items[i]);
	add_gauge(metrics, "failed_hooks", "Hooks that could not be attached.",
		  counters.count ? failed_hooks : -1);
}

uint64_t total_of_device(const struct failure_totals *totals, const char *device)
{
	uint64_t sum = 0;
	size_t i;

	for (i = 0; i < totals->count; i++)
		sum += equals(totals->items[i].device, device) ? totals->items[i].count : 0;
	return sum;
}

static void add_total(struct metrics *metrics, const struct failure_totals *totals,
		      const struct failure_total *total)
{
	json *sample, *labels = device_labels(total->device);

	put_string(labels, "cause", total->cause);
	sample = sample_with(metrics, "failures_by_cause_total",
			     "QPs that have failed, by the cause that was first seen.", labels);
	put_number(sample, "value", (int64_t)total->count);
	/* A device that is gone has no counter. */
	sample = sample_with(metrics, "failures_total", NULL, device_labels(total->device));
	if (!get_child(sample, "value"))
		put_number(sample, "value", (int64_t)total_of_device(totals, total->device));
}

static json *port_labels(const struct observation *qp)
{
	json *labels = device_labels(qp->device);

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

/* What makes this host the culprit of a job, where its failures may make it only a victim. */
static void add_owners(struct metrics *metrics, const struct observations *qps)
{
	double time, last_crash = -1;
	int64_t frozen = 0;
	size_t i;

	for (i = 0; i < qps->count; i++) {
		frozen += is_frozen(&qps->items[i]);
		if (died_of_fault(&qps->items[i]) &&
		    parse_wall_time(qps->items[i].wall_time, &time) && time > last_crash)
			last_crash = time;
	}
	add_gauge(metrics, "frozen_qps", "Connected QPs whose process is stopped or stuck.",
		  frozen);
	add_gauge(metrics, "last_crash_timestamp_seconds",
		  "When a process with connected QPs last crashed or ran out of memory.",
		  (int64_t)last_crash);
}

static void add_health(struct metrics *metrics, json *health)
{
	json *reason, *labels, *healthy = get_child(health, "healthy");
	size_t i;

	add_gauge(metrics, "healthy", "Whether the host is fit for RDMA work; absent if unknown.",
		  healthy ? json_object_get_boolean(healthy) : -1);
	for (i = 0; (reason = item_at(get_child(health, "reasons"), i)); i++) {
		labels = device_labels(get_string(reason, "ifname"));
		put_string(labels, "port", get_string(reason, "port"));
		put_string(labels, "reason", get_string(reason, "reason"));
		put_number(sample_with(metrics, "unfit", "Why the host is unfit.", labels), "value",
			   1);
	}
}

json *metrics_report(const struct metrics_input *input)
{
	struct metrics metrics = { json_object_new_object() };
	const struct source *source = input->source;
	size_t i;

	add_gauge(&metrics, "up", "Whether the recorder can be read.", !!source);
	add_gauge(&metrics, "pending_dumps", "Dumps that wait in memory for their disk.",
		  input->pending_dumps);
	add_gauge(&metrics, "stalled_qps", "QPs that are stalled now.", input->stalled_qps);
	add_health(&metrics, input->health);
	if (source) {
		add_counters(&metrics, text_of(&source->counters));
		add_owners(&metrics, &source->qps);
	}
	for (i = 0; i < input->totals.count; i++)
		add_total(&metrics, &input->totals, &input->totals.items[i]);
	for (i = 0; source && i < source->qps.count; i++) {
		if (is_failure(&source->qps.items[i]))
			add_failure(&metrics, &source->qps.items[i]);
	}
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
