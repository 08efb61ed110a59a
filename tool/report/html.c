// SPDX-License-Identifier: GPL-2.0
/* A merged report as one page, with no script and nothing to fetch. */
#include <math.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/memory.h"
#include "report/chart.h"
#include "report/incidents.h"
#include "report/merged.h"

/* Past this many rows, the chart of hosts has to do. */
#define MAX_QP_LANES 40
#define MAX_TABLE_ROWS 500
#define AXIS_TICKS 4

static const char page_start[] =
	"<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
	"<meta name=viewport content='width=device-width'>\n"
	"<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src "
	"'unsafe-inline'\">\n"
	"<title>RDMA failures</title><style>\n"
	"body{font:15px/1.4 system-ui,sans-serif;margin:2em auto;padding:0 "
	"1em;max-width:72em;color:#1c2430;background:#fff}\n"
	"pre{background:#f4f6f8;padding:1em;overflow-x:auto;font-size:13px}\n"
	".lane{display:flex;align-items:center;min-height:1.8em}\n"
	".lane>b{flex:0 0 30%;font-weight:400;overflow-wrap:anywhere}\n"
	".track{flex:1;position:relative;height:1.8em;margin:0 3em 0 1.5em}\n"
	".line{background:linear-gradient(#c5ccd6,#c5ccd6) center/100% 1px no-repeat}\n"
	".track>*{position:absolute;transform:translateX(-50%);line-height:1.8em;white-space:"
	"nowrap}\n"
	".failed{color:#b3261e}.found{color:#a15c00}.closed{color:#46608a}\n"
	"table{border-collapse:collapse;font-size:13px}\n"
	"td,th{text-align:left;padding:.2em .8em .2em 0;border-bottom:1px solid #e3e7ec}\n"
	"h1{font-size:1.5em;overflow-wrap:anywhere}h2{font-size:1.15em;margin-top:1.6em}\n"
	"dl{display:grid;grid-template-columns:7em 1fr;gap:.2em 1em}dt{color:#566173}\n"
	"dd{margin:0;grid-column:2;overflow-wrap:anywhere}svg{width:100%;font-size:14px}\n"
	"svg path{fill:none}.rule{stroke:#d5dae2}.suspect{fill:#fde7e5}.tick{text-anchor:middle}\n"
	".accuses{stroke:#b3261e;stroke-width:1.5}.echoes{stroke:#8894a6}\n"
	"circle{fill:currentColor}.fault{color:#b3261e}.complaint{color:#d98200}\n"
	".ended{color:#46608a}.other{color:#9aa4b2}\n"
	"</style></head><body>\n";

static double offset_of(json *row)
{
	return json_object_get_double(get_child(row, "offset"));
}

static const char *symbol_of(const char *event)
{
	if (equals(event, "failed"))
		return "&#9679;";
	return equals(event, "found") ? "&#9675;" : "&#9632;";
}

static void write_lane(FILE *out, const char *name, json *rows, double start, double span)
{
	json *row;
	size_t i;

	fputs("<div class=lane><b>", out);
	write_escaped(out, name);
	fputs("</b><div class='track line'>", out);
	for (i = 0; (row = item_at(rows, i)); i++) {
		/* Marks that would cover each other are one mark. */
		if (i && (int)((offset_of(row) - start) / span * 200) ==
				 (int)((offset_of(item_at(rows, i - 1)) - start) / span * 200))
			continue;
		fprintf(out, "<span class=%s style='left:%.2f%%' title='%+.6f s: ",
			get_string(row, "event"), (offset_of(row) - start) / span * 100,
			offset_of(row));
		write_escaped(out, get_string(row, "reason") ?: "closed");
		fprintf(out, "'>%s</span>", symbol_of(get_string(row, "event")));
	}
	fputs("</div></div>\n", out);
}

static void write_lanes(FILE *out, json *timeline)
{
	double start = offset_of(item_at(timeline, 0));
	double span = fmax(offset_of(item_at(timeline, length_of(timeline) - 1)) - start, 0.001);
	AUTO_MAP struct map lanes = {};
	struct map_entry *lane;
	json *row;
	size_t i;

	for (i = 0; (row = item_at(timeline, i)); i++) {
		AUTO_FREE char *qp = end_name(row);

		lane = map_add(&lanes, qp);
		lane->value = lane->value ?: json_object_new_array();
		json_object_array_add(lane->value, json_object_get(row));
	}
	for (i = 0; i < lanes.count; i++) {
		write_lane(out, lanes.entries[i]->key, lanes.entries[i]->value, start, span);
		json_object_put(lanes.entries[i]->value);
	}

	fputs("<div class=lane><b></b><div class=track>", out);
	for (i = 0; i <= AXIS_TICKS; i++)
		fprintf(out, "<small style='left:%zu%%'>%+.3f s</small>", i * 100 / AXIS_TICKS,
			start + span * (double)i / AXIS_TICKS);
	fprintf(out,
		"</div></div>\n<p><span class=failed>%s</span> failed &nbsp; <span "
		"class=found>%s</span> found to have failed, then or earlier &nbsp; <span "
		"class=closed>%s</span> closed</p>\n",
		symbol_of("failed"), symbol_of("found"), symbol_of("closed"));
}

static void write_table(FILE *out, json *timeline)
{
	static const char *const keys[] = { "offset", "clock", "host",	 "ifname", "lqpn",
					    "owner",  "event", "reason", "verdict" };
	size_t row, i;

	fputs("<h2>Timeline</h2>\n<table><tr>", out);
	for (i = 0; i < ARRAY_SIZE(keys); i++)
		fprintf(out, "<th>%s", keys[i]);
	for (row = 0; row < length_of(timeline) && row < MAX_TABLE_ROWS; row++) {
		fputs("\n<tr>", out);
		for (i = 0; i < ARRAY_SIZE(keys); i++) {
			fputs("<td>", out);
			write_escaped(out, get_string(item_at(timeline, row), keys[i]));
		}
	}
	fputs("\n</table>\n", out);
	if (row < length_of(timeline))
		fprintf(out, "<p>and %zu more</p>\n", length_of(timeline) - row);
}

static void write_item(FILE *out, const char *label, const char *text)
{
	if (!text)
		return;
	if (label)
		fprintf(out, "<dt>%s</dt>", label);
	fputs("<dd>", out);
	write_escaped(out, text);
	fputs("</dd>\n", out);
}

static void write_answer(FILE *out, json *report)
{
	json *suspects = get_child(report, "suspects"), *first = item_at(suspects, 0);
	json *evidence = get_child(first, "evidence"),
	     *others = get_child(report, "other_incidents");
	size_t i;

	fputs("<h1>", out);
	write_escaped(out, get_string(report, "summary"));
	fputs("</h1>\n<dl>", out);
	write_item(out, "What to do", get_string(report, "advice"));
	write_item(out, "Confidence", get_string(first, "confidence"));
	write_item(out, "Victims", get_string(first, "victims"));
	for (i = 0; i < length_of(evidence); i++)
		write_item(out, i ? NULL : "Evidence", string_at(evidence, i));
	for (i = 1; i < length_of(suspects); i++)
		write_item(out, i > 1 ? NULL : "Or else",
			   string_at(get_child(item_at(suspects, i), "evidence"), 0));
	for (i = 0; i < length_of(others); i++)
		write_item(out, i ? NULL : "Also", string_at(others, i));
	fputs("</dl>\n", out);
}

static void write_merged(FILE *out, json *report)
{
	json *timeline = get_child(report, "timeline");
	AUTO_FREE char *summary = NULL;
	size_t length;
	FILE *memory = open_memstream(&summary, &length);

	if (!memory)
		out_of_memory();
	draw_merged_summary(memory, report);
	fclose(memory);

	if (length_of(timeline) && length_of(timeline) <= MAX_QP_LANES) {
		fputs("<h2>Each QP</h2>\n", out);
		write_lanes(out, timeline);
	}
	fputs("<h2>Incidents</h2>\n<pre>", out);
	write_escaped(out, summary);
	fputs("</pre>\n", out);
	write_table(out, timeline);
}

void draw_page(FILE *out, json *report, const struct inquiry *inquiry,
	       const struct findings *findings)
{
	fputs(page_start, out);
	write_answer(out, report);
	if (findings->count)
		draw_chart(out, inquiry, findings->items);
	if (get_child(report, "timeline"))
		write_merged(out, report);
	fputs("</body></html>\n", out);
}
