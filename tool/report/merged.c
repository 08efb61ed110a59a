// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "model/facts.h"
#include "report/incidents.h"
#include "report/merged.h"
#include "report/qp.h"

#define MAX_CONNECTIONS_SHOWN 20
#define MAX_ROWS_SHOWN 100
#define COMMON_SHARE 0.8

/* A failed connection, once from each of its addresses. */
struct touch {
	const char *address;
	const char *other;
};

static bool blames_peer(const struct end *end)
{
	return end->failed && (end->diagnosis.rule->verdict == PEER_CLOSED_FIRST ||
			       end->diagnosis.rule->verdict == PEER_FAILED_FIRST);
}

static bool is_silent(const struct end *end)
{
	return end->failed && end->diagnosis.signs & IS(SILENCE);
}

/* Returns the end that went first, or NULL. A time at which a failure was found orders nothing. */
static const struct end *who_was_first(const struct end *a, const char **basis)
{
	const struct end *b = a->peer;
	struct peer peer = peer_of(a->record, b->record);
	double lead = origin_mono(b->record) + peer.offset - origin_mono(a->record);

	*basis = "its record explains the other's";
	if (blames_peer(a) != blames_peer(b))
		return blames_peer(a) ? b : a;
	*basis = "only this end failed";
	if (!b->failed)
		return a;
	*basis = "a failure was only found later, so its time proves nothing";
	if (!record_get(a->record, "failed_at") || !record_get(b->record, "failed_at"))
		return NULL;
	*basis = "the clocks cannot be related closely enough";
	if (!peer.has_offset || fabs(lead) <= peer.doubt)
		return NULL;
	*basis = "by time, with the clocks related through the handshake";
	return lead > 0 ? a : b;
}

/* The timeline and the connections share an end's row, which halves a large merge's memory. */
static json *shared_row(json **rows, const struct fleet *fleet, const struct end *end)
{
	json **row = &rows[end - fleet->ends];

	*row = *row ? json_object_get(*row) : end_row(fleet, end);
	return *row;
}

static void add_connection(json *connections, json **rows, const struct fleet *fleet,
			   const struct end *end)
{
	json *connection = add_object(connections), *ends = array_at(connection, "ends");
	json *ours = shared_row(rows, fleet, end), *theirs = shared_row(rows, fleet, end->peer);
	const char *basis;
	const struct end *first = who_was_first(end, &basis);

	json_object_array_add(ends, ours);
	json_object_array_add(ends, theirs);
	put_string(connection, "basis", basis);
	if (!first)
		return;
	put_child(connection, "first", json_object_get(first == end ? ours : theirs));
	/* When both only heard nothing, both are the path's victims. */
	if (first->peer->failed && (blames_peer(first->peer) || !is_silent(first)))
		put_child(connection, "victim", json_object_get(first == end ? theirs : ours));
}

/* Each connection is told by one of its ends. */
static bool speaks_for_connection(const struct end *end)
{
	return !end->peer || !end->peer->failed || end < end->peer;
}

static int by_address(const void *left, const void *right)
{
	const struct touch *a = left, *b = right;

	return strcmp(a->address, b->address) ?: strcmp(a->other, b->other);
}

static void put_common(json *report, const struct fleet *fleet, const char *address, size_t count,
		       size_t total)
{
	json *common = put_child(report, "common", json_object_new_object());
	size_t i;

	put_string(common, "address", address);
	put_number(common, "connections", (int64_t)count);
	put_number(common, "of", (int64_t)total);
	for (i = 0; i < fleet->end_count; i++) {
		if (equals(local_address(fleet->ends[i].record), address)) {
			put_string(common, "host", fleet->hosts[fleet->ends[i].host].name);
			put_string(common, "ifname", record_get(fleet->ends[i].record, "device"));
			put_number(common, "port", record_number(fleet->ends[i].record, "port"));
			return;
		}
	}
}

/* The address that most failed connections touch, if they lead to more than one other. */
static void find_common(json *report, const struct fleet *fleet, struct end **failures,
			size_t count)
{
	AUTO_FREE struct touch *touches = allocate(2 * count, sizeof(*touches));
	size_t i, run, used = 0;

	for (i = 0; i < count; i++) {
		const char *local = local_address(failures[i]->record);
		const char *peer = peer_address(failures[i]->record);

		if (local && peer && speaks_for_connection(failures[i])) {
			touches[used++] = (struct touch){ local, peer };
			touches[used++] = (struct touch){ peer, local };
		}
	}
	sort(touches, used, sizeof(*touches), by_address);
	for (i = 0; i < used; i += run) {
		for (run = 1;
		     i + run < used && equals(touches[i].address, touches[i + run].address); run++)
			;
		if ((double)run >= COMMON_SHARE * (double)used / 2 &&
		    !equals(touches[i].other, touches[i + run - 1].other) &&
		    (int64_t)run > json_object_get_int64(get_child(get_child(report, "common"),
								   "connections")))
			put_common(report, fleet, touches[i].address, run, used / 2);
	}
}

static void add_moment(json *timeline, json **rows, const struct fleet *fleet,
		       const struct end *end, double start)
{
	AUTO_FREE char *time = format_wall_time(time_on_timeline(fleet, end));
	json *row = shared_row(rows, fleet, end);

	put_string(row, "time", time);
	put_seconds(row, "offset", time_on_timeline(fleet, end) - start);
	put_string(row, "event",
		   !end->failed				? "closed" :
		   record_get(end->record, "failed_at") ? "failed" :
							  "found");
	if (!fleet->hosts[end->host].aligned)
		put_string(row, "clock", "own");
	json_object_array_add(timeline, row);
}

static int by_offset(const void *a, const void *b)
{
	return compare_numbers(json_object_get_double(get_child(*(json *const *)a, "offset")),
			       json_object_get_double(get_child(*(json *const *)b, "offset")));
}

json *merged_report(const struct fleet *fleet)
{
	json *host, *report = json_object_new_object();
	size_t i, count;
	AUTO_FREE struct end **failures = fleet_failures(fleet, &count);
	AUTO_FREE json **rows = allocate(fleet->end_count, sizeof(void *));
	double start = count ? time_on_timeline(fleet, failures[0]) : 0;
	const struct end *end;

	for (i = 0; i < fleet->host_count; i++) {
		host = add_object(array_at(report, "hosts"));
		put_string(host, "host", fleet->hosts[i].name);
		put_string(host, "clock", fleet->hosts[i].aligned ? "aligned" : "own");
	}
	find_common(report, fleet, failures, count);
	put_child(report, "incidents", incidents_report(fleet));
	array_at(report, "connections");
	array_at(report, "timeline");
	for (i = 0; i < count; i++) {
		end = failures[i];
		add_moment(array_at(report, "timeline"), rows, fleet, end, start);
		if (end->peer && record_is(end->peer->record, "status", "closed"))
			add_moment(array_at(report, "timeline"), rows, fleet, end->peer, start);
		if (end->peer && speaks_for_connection(end))
			add_connection(array_at(report, "connections"), rows, fleet, end);
	}
	json_object_array_sort(array_at(report, "timeline"), by_offset);
	return report;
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
