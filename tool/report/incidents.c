// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/memory.h"
#include "diagnose/group.h"
#include "model/facts.h"
#include "report/incidents.h"
#include "report/qp.h"

#define MAX_NAMED 16

struct incident {
	json *object;
	const struct end *first;
	const struct end *telling; /* the one whose verdict says most */
	const struct end *last;
	size_t count;
};

json *end_row(const struct fleet *fleet, const struct end *end)
{
	json *row = json_object_new_object();

	put_string(row, "host", fleet->hosts[end->host].name);
	put_qp(row, end->record);
	if (end->failed)
		put_verdict(row, &end->diagnosis);
	return row;
}

char *end_name(json *row)
{
	return format_string("%s %s/%s %s", get_string(row, "host") ?: "",
			     get_string(row, "ifname"), get_string(row, "lqpn"),
			     get_string(row, "owner") ?: "");
}

static void name_among(json *object, const char *key, const char *name)
{
	json *names = name ? array_at(object, key) : NULL;

	if (names && length_of(names) < MAX_NAMED)
		add_unique(names, name);
	else if (names)
		put_bool(object, "lists_cut_short", true);
}

static void name_victims(json *object, const struct fleet *fleet, const struct end *end)
{
	const struct record *record = end->record;
	AUTO_FREE char *port = format_string("%s/%s", record_get(record, "device"),
					     record_get(record, "port") ?: "1");
	AUTO_TEXT struct text job = {};

	name_among(object, "hosts", fleet->hosts[end->host].name);
	name_among(object, "ports", port);
	name_among(object, "peers", peer_address(record));
	name_among(object, "owners", record_get(record, "owner"));
	name_among(object, "controllers",
		   record_get(record, "nvme_controller") ?: record_get(record, "scsi_host"));
	name_among(object, "mounts", record_get(record, "nfs_mount"));
	if (!record_get(record, "pid"))
		return;
	text_add(&job, "%s pid %s", record_get(record, "owner") ?: "", record_get(record, "pid"));
	if (record_get(record, "cgroup") && !record_is(record, "cgroup", "/"))
		text_add(&job, " in %s", record_get(record, "cgroup"));
	name_among(object, "jobs", job.data);
}

/* A root cause, over a pointer to the peer, over an open question, over a refused reconnect. */
static int weight_of(const struct end *end)
{
	enum verdict verdict = end->diagnosis.rule->verdict;

	if (is_connect_failure(end->record))
		return 0;
	if (verdict == UNDETERMINED)
		return 1;
	return verdict == PEER_FAILED_FIRST ? 2 : 3;
}

static void add_member(struct incident *incident, const struct fleet *fleet, const struct end *end)
{
	if (!incident->count++) {
		incident->first = end;
		incident->telling = end;
	}
	if (weight_of(end) > weight_of(incident->telling) &&
	    !is_connect_failure(incident->first->record))
		incident->telling = end;
	incident->last = end;
	name_victims(incident->object, fleet, end);
	if (fleet->host_count == 1)
		json_object_array_add(array_at(incident->object, "ids"),
				      json_object_new_int64(record_number(end->record, "id")));
}

static void conclude(const struct incident *incident, const struct fleet *fleet, const char *shares)
{
	double start = time_on_timeline(fleet, incident->first);
	AUTO_FREE char *time = format_wall_time(start);
	json *object = incident->object;

	put_string(object, "time", time);
	put_seconds(object, "duration", time_on_timeline(fleet, incident->last) - start);
	put_number(object, "qps", (int64_t)incident->count);
	put_string(object, "shares", shares);
	put_child(object, "first", end_row(fleet, incident->first));
	put_bool(object, "first_time_is_exact", record_get(incident->first->record, "failed_at"));
	put_child(object, "verdict_from", end_row(fleet, incident->telling));
	put_diagnosis(object, &incident->telling->diagnosis);
}

json *incidents_report(const struct fleet *fleet)
{
	json *report = json_object_new_array();
	size_t i, count;
	AUTO_FREE struct end **failures = fleet_failures(fleet, &count);
	AUTO_FREE struct grouping *groups = group_failures(fleet, failures, count);
	AUTO_FREE struct incident *incidents = allocate(count, sizeof(*incidents));

	for (i = 0; i < count; i++) {
		if (groups[i].leader == i) {
			incidents[i].object = add_object(report);
			put_number(incidents[i].object, "incident", (int64_t)length_of(report));
		}
		add_member(&incidents[groups[i].leader], fleet, failures[i]);
	}
	for (i = 0; i < count; i++) {
		if (incidents[i].count)
			conclude(&incidents[i], fleet, groups[i].shares);
	}
	return report;
}

static void draw_end(FILE *out, const char *label, json *row)
{
	AUTO_FREE char *name = end_name(row);
	AUTO_FREE char *line = format_string("%s (id %s): %s", name, get_string(row, "id") ?: "-",
					     get_string(row, "reason") ?: "");

	draw_field(out, label, line);
}

static void draw_incident(FILE *out, json *incident)
{
	static const struct column lists[] = {
		{ "Hosts", "hosts" },
		{ "Ports", "ports" },
		{ "Peers", "peers" },
		{ "Owners", "owners" },
		{ "Controllers", "controllers" },
		{ "Mounts", "mounts" },
		{ "Jobs", "jobs" },
	};
	size_t i, count = json_object_get_int64(get_child(incident, "qps"));
	AUTO_TEXT struct text line = {};

	if (get_string(incident, "shares"))
		text_add(&line, " in %.1f s, sharing one %s",
			 json_object_get_double(get_child(incident, "duration")),
			 get_string(incident, "shares"));
	draw_heading(out, "Incident %s at %s: %zu QP%s failed%s", get_string(incident, "incident"),
		     get_string(incident, "time"), count, plural(count), text_of(&line));
	draw_end(out,
		 json_object_get_boolean(get_child(incident, "first_time_is_exact")) ?
			 "First" :
			 "First found",
		 get_child(incident, "first"));
	for (i = 0; i < ARRAY_SIZE(lists); i++) {
		text_clear(&line);
		join_strings(&line, get_child(incident, lists[i].key), ", ");
		if (length_of(get_child(incident, lists[i].key)) == MAX_NAMED)
			text_add(&line, ", and perhaps more");
		draw_field(out, lists[i].heading, line.data);
	}
	if (!json_object_equal(get_child(incident, "first"), get_child(incident, "verdict_from")))
		draw_end(out, "Judged by", get_child(incident, "verdict_from"));
	draw_diagnosis(out, incident);
}

void draw_incidents(FILE *out, json *incidents)
{
	size_t i;

	if (!length_of(incidents))
		fputs("No incidents.\n", out);
	for (i = 0; i < length_of(incidents); i++) {
		fputs(i ? "\n" : "", out);
		draw_incident(out, item_at(incidents, i));
	}
}
