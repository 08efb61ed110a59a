// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/memory.h"
#include "diagnose/order.h"
#include "report/incidents.h"
#include "report/merged.h"
#include "report/qp.h"

#define MAX_CONNECTIONS_SHOWN 20
#define MAX_ROWS_SHOWN 100

/* The timeline and the connections share an end's row, which halves a large merge's memory. */
static json *shared_row(json **rows, const struct fleet *fleet, const struct end *end)
{
	json **row = &rows[end - fleet->ends];

	*row = *row ? json_object_get(*row) : end_row(end);
	return *row;
}

static void add_connection(json *connections, json **rows, const struct fleet *fleet,
			   const struct end *end)
{
	json *connection = add_object(connections), *ends = array_at(connection, "ends");
	json *ours = shared_row(rows, fleet, end), *theirs = shared_row(rows, fleet, end->peer);
	struct failure_order order = who_was_first(end);

	json_object_array_add(ends, ours);
	json_object_array_add(ends, theirs);
	put_string(connection, "basis", order.basis);
	if (order.first)
		put_child(connection, "first", json_object_get(order.first == end ? ours : theirs));
	if (order.victim)
		put_child(connection, "victim",
			  json_object_get(order.victim == end ? ours : theirs));
}

static void put_common(json *report, struct common_address common)
{
	json *object;

	if (!common.address)
		return;
	object = put_child(report, "common", json_object_new_object());
	put_string(object, "address", common.address);
	put_number(object, "connections", (int64_t)common.connections);
	put_number(object, "of", (int64_t)common.total);
	if (!common.end)
		return;
	put_string(object, "host", common.end->qp.host);
	put_string(object, "ifname", common.end->qp.device);
	put_number(object, "port", common.end->qp.port);
}

static const char *event_of(const struct observation *qp)
{
	if (!is_failure(qp))
		return "closed";
	return has_exact_time(qp) ? "failed" : "found";
}

static void add_moment(json *timeline, json **rows, const struct fleet *fleet,
		       const struct end *end, double start)
{
	AUTO_FREE char *time = format_wall_time(time_on_timeline(fleet, end));
	json *row = shared_row(rows, fleet, end);

	put_string(row, "time", time);
	put_seconds(row, "offset", time_on_timeline(fleet, end) - start);
	put_string(row, "event", event_of(&end->qp));
	if (!fleet->hosts[end->host].aligned)
		put_string(row, "clock", "own");
	json_object_array_add(timeline, row);
}

static int by_offset(const void *a, const void *b)
{
	return compare_numbers(json_object_get_double(get_child(*(json *const *)a, "offset")),
			       json_object_get_double(get_child(*(json *const *)b, "offset")));
}

void put_merged(json *report, const struct fleet *fleet)
{
	json *host;
	size_t i, count;
	AUTO_FREE struct end **failures = fleet_failures(fleet, &count);
	AUTO_FREE json **rows = allocate(fleet->end_count, sizeof(void *));
	double start = count ? time_on_timeline(fleet, failures[0]) : 0;
	const struct end *end;

	for (i = 0; i < fleet->host_count; i++) {
		host = add_object(array_at(report, "hosts"));
		put_string(host, "host", fleet->hosts[i].name);
		put_string(host, "clock", fleet->hosts[i].aligned ? "aligned" : "own");
		put_number(host, "clock_group", (int64_t)fleet->hosts[i].clock);
	}
	put_common(report, find_common(fleet, failures, count));
	put_child(report, "incidents", incidents_report(fleet));
	array_at(report, "connections");
	array_at(report, "timeline");
	for (i = 0; i < count; i++) {
		end = failures[i];
		add_moment(array_at(report, "timeline"), rows, fleet, end, start);
		if (end->peer && end->peer->qp.status == QP_CLOSED)
			add_moment(array_at(report, "timeline"), rows, fleet, end->peer, start);
		if (end->peer && speaks_for_connection(end))
			add_connection(array_at(report, "connections"), rows, fleet, end);
	}
	json_object_array_sort(array_at(report, "timeline"), by_offset);
}

static void draw_connection(FILE *out, json *connection)
{
	json *first = get_child(connection, "first"), *ends = get_child(connection, "ends");
	AUTO_FREE char *one = end_name(item_at(ends, 0));
	AUTO_FREE char *other = end_name(item_at(ends, 1));

	fprintf(out, "  %s <-> %s\n", one, other);
	if (!first) {
		fprintf(out, "    which failed first is unknown: %s\n",
			get_string(connection, "basis"));
		return;
	}
	fprintf(out, "    %s %s first: %s\n", first == item_at(ends, 0) ? one : other,
		get_string(first, "status"), get_string(connection, "basis"));
	if (get_child(connection, "victim"))
		fprintf(out, "    %s is the victim\n", first == item_at(ends, 0) ? other : one);
}

static size_t limit(size_t count, size_t most)
{
	return print_options.details || count < most ? count : most;
}

static void draw_remainder(FILE *out, size_t count, size_t most)
{
	if (limit(count, most) < count)
		fprintf(out, "  and %zu more; -d shows them all\n", count - most);
}

void draw_merged_summary(FILE *out, json *report)
{
	json *common = get_child(report, "common"), *connections = get_child(report, "connections");
	size_t i, hosts = length_of(get_child(report, "hosts")), pairs = length_of(connections);

	draw_heading(out, "%zu host%s, %zu failed connection%s with both ends known", hosts,
		     plural(hosts), pairs, plural(pairs));
	if (common)
		fprintf(out, "In common: %s of %s failed connections end at %s",
			get_string(common, "connections"), get_string(common, "of"),
			get_string(common, "address"));
	if (get_string(common, "host"))
		fprintf(out, ", which is %s %s/%s", get_string(common, "host"),
			get_string(common, "ifname"), get_string(common, "port"));
	fputs(common ? "\n\n" : "\n", out);
	draw_incidents(out, get_child(report, "incidents"));
	if (pairs)
		draw_heading(out, "\nConnections");
	for (i = 0; i < limit(pairs, MAX_CONNECTIONS_SHOWN); i++)
		draw_connection(out, item_at(connections, i));
	draw_remainder(out, pairs, MAX_CONNECTIONS_SHOWN);
}

void draw_merged(FILE *out, json *report)
{
	static const struct column columns[] = { { "SECONDS", "offset" },  { "CLOCK", "clock" },
						 { "HOST", "host" },	   { "DEV", "ifname" },
						 { "LQPN", "lqpn" },	   { "OWNER", "owner" },
						 { "EVENT", "event" },	   { "CAUSE", "cause" },
						 { "VERDICT", "verdict" }, {} };
	json *timeline = get_child(report, "timeline"), *shown;
	size_t i;

	draw_blame(out, report);
	fputc('\n', out);
	draw_merged_summary(out, report);
	if (!length_of(timeline))
		return;
	shown = json_object_new_array();
	for (i = 0; i < limit(length_of(timeline), MAX_ROWS_SHOWN); i++)
		json_object_array_add(shown, json_object_get(item_at(timeline, i)));
	draw_heading(out, "\nTimeline, from %s", get_string(item_at(timeline, 0), "time"));
	draw_table(out, shown, columns);
	draw_remainder(out, length_of(timeline), MAX_ROWS_SHOWN);
	json_object_put(shown);
}
