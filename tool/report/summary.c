// SPDX-License-Identifier: GPL-2.0
#include "base/memory.h"
#include "report/incidents.h"
#include "report/qp.h"
#include "report/summary.h"

void draw_dump_summary(FILE *out, struct source *source, const char *taken_at)
{
	json *incidents, *rows = json_object_new_array();
	AUTO_FLEET struct fleet fleet = {};
	size_t i;

	for (i = 0; i < source->qps.count; i++) {
		if (is_failure(&source->qps.items[i]))
			json_object_array_add(rows, qp_row(&source->qps.items[i]));
	}
	fleet_add(&fleet, source);
	fleet_connect(&fleet, false);
	incidents = incidents_report(&fleet);

	fprintf(out, "RDMA failures on %s, saved at %s\n", source->host, taken_at);
	fputs("For one in full: rdma-qperr show ID --from THIS_DUMP\n\n", out);
	draw_incidents(out, incidents);
	fputc('\n', out);
	draw_table(out, rows, qp_columns);
	json_object_put(incidents);
	json_object_put(rows);
}

json *saved_dump_report(const char *path, size_t bytes)
{
	AUTO_FREE char *escaped = escape_string(path);
	json *report = json_object_new_object();

	put_string(report, "path", escaped);
	put_number(report, "bytes", (int64_t)bytes);
	return report;
}

void draw_saved_dump(FILE *out, json *report)
{
	fprintf(out, "Wrote %s\n", get_string(report, "path"));
}
