// SPDX-License-Identifier: GPL-2.0
/* A merged report as one page, with no script and nothing to fetch. */
#include <math.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/memory.h"
#include "report/incidents.h"
#include "report/merged.h"

/* Past this many, a lane is a host and not a QP. */
#define MAX_QP_LANES 40
#define MAX_TABLE_ROWS 2000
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
	"</style></head><body>\n<h1>RDMA failures</h1>\n";

static void write_escaped(FILE *out, const char *text)
{
	for (; text && *text; text++)
		fprintf(out, strchr("&<>\"'", *text) ? "&#%d;" : "%c", *text);
}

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
		const char *name = length_of(timeline) > MAX_QP_LANES ?
					   get_string(row, "host") ?: "" :
					   qp;

		lane = map_add(&lanes, name);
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

void draw_merged_html(FILE *out, json *report)
{
	json *timeline = get_child(report, "timeline");
	AUTO_FREE char *summary = NULL;
	size_t length;
	FILE *memory = open_memstream(&summary, &length);

	if (!memory)
		out_of_memory();
	draw_merged_summary(memory, report);
	fclose(memory);

	fputs(page_start, out);
	if (length_of(timeline))
		write_lanes(out, timeline);
	fputs("<h2>Incidents</h2>\n<pre>", out);
	write_escaped(out, summary);
	fputs("</pre>\n", out);
	write_table(out, timeline);
	fputs("</body></html>\n", out);
}
