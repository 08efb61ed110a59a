/* SPDX-License-Identifier: GPL-2.0 */
/* Counters for Prometheus. */
#ifndef TOOL_REPORT_METRICS_H
#define TOOL_REPORT_METRICS_H

#include "base/json.h"
#include "input/source.h"

struct failure_total {
	const char *device;
	const char *cause;
	uint64_t count;
};

struct failure_totals {
	struct failure_total *items;
	size_t count;
};

/* What is not known is NULL, or -1. */
struct metrics_input {
	const struct source *source; /* NULL if the recorder cannot be read */
	struct failure_totals totals;
	int64_t stalled_qps;
	int64_t pending_dumps;
	json *health; /* as health_report() gives it */
};

uint64_t total_of_device(const struct failure_totals *totals, const char *device);
/* An object of families. */
json *metrics_report(const struct metrics_input *input);
/* In the text format that node_exporter reads. */
void write_metrics(struct text *out, json *metrics);

#endif
