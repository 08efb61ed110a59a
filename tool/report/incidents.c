// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/memory.h"
#include "diagnose/group.h"
#include "report/incidents.h"
#include "report/qp.h"

#define MAX_NAMED 16

json *end_row(const struct end *end)
{
	json *row = json_object_new_object();

	put_string(row, "host", end->qp.host);
	put_qp(row, &end->qp);
	if (is_failure(&end->qp))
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

static void name_victims(json *object, const struct observation *qp)
{
	const struct record *record = qp->record;
	AUTO_TEXT struct text job = {};

	name_among(object, "hosts", qp->host);
	name_among(object, "ports", port_name(qp));
	name_among(object, "peers", qp->peer.address);
	name_among(object, "owners", qp->owner);
	name_among(object, "controllers",
		   record_get(record, KEY_NVME_CONTROLLER) ?: record_get(record, KEY_SCSI_HOST));
	name_among(object, "mounts", record_get(record, KEY_NFS_MOUNT));
	name_among(object, "mounts", record_get(record, KEY_LUSTRE_MOUNT));
	if (qp->pid < 0)
		return;
	text_add(&job, "%s pid %jd", qp->owner ?: "", qp->pid);
	if (record_get(record, KEY_CGROUP) && !record_is(record, KEY_CGROUP, "/"))
		text_add(&job, " in %s", record_get(record, KEY_CGROUP));
	name_among(object, "jobs", job.data);
}

static void put_incident(json *object, const struct fleet *fleet, const struct incident *incident)
{
	const struct end *first = incident->members[0];
	const struct end *last = incident->members[incident->count - 1];
	double start = time_on_timeline(fleet, first);
	AUTO_FREE char *time = format_wall_time(start);
	size_t i;

	for (i = 0; i < incident->count; i++) {
		name_victims(object, &incident->members[i]->qp);
		if (fleet->host_count == 1)
			json_object_array_add(array_at(object, "ids"),
					      json_object_new_int64(incident->members[i]->qp.id));
	}
	put_string(object, "time", time);
	put_seconds(object, "duration", time_on_timeline(fleet, last) - start);
	put_number(object, "qps", (int64_t)incident->count);
	put_string(object, "shares", incident->shares);
	put_child(object, "first", end_row(first));
	put_bool(object, "first_time_is_exact", has_exact_time(&first->qp));
	put_child(object, "verdict_from", end_row(incident->distinctive));
	put_diagnosis(object, &incident->distinctive->diagnosis);
}

json *incidents_report(const struct fleet *fleet)
{
	AUTO_INCIDENTS struct incidents incidents = find_incidents(fleet);
	json *object, *report = json_object_new_array();
	size_t i;

	for (i = 0; i < incidents.count; i++) {
		object = add_object(report);
		put_number(object, "incident", (int64_t)i + 1);
		put_incident(object, fleet, &incidents.items[i]);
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
