/* SPDX-License-Identifier: GPL-2.0 */
/* Counters for Prometheus. */
#ifndef TOOL_REPORT_METRICS_H
#define TOOL_REPORT_METRICS_H

#include "base/json.h"
#include "input/source.h"

/* An object of families. @source has only failures, and is NULL if the recorder cannot be read. */
json *metrics_report(const struct source *source);
/* In the text format that node_exporter reads. */
void write_metrics(struct text *out, json *metrics);

#endif
