// SPDX-License-Identifier: GPL-2.0
#include "decode/drivers.h"
#include "decode/status.h"
#include "model/facts.h"
#include "report/qp.h"

const struct column qp_columns[] = { { "ID", "id" },
				     { "TIME", "time" },
				     { "HOST", "host" },
				     { "DEV", "ifname" },
				     { "LQPN", "lqpn" },
				     { "STATUS", "status" },
				     { "UNVERIFIED", "unverified" },
				     { "OWNER", "owner" },
				     { "PID", "pid" },
				     { "JOB", "job" },
				     { "RANK", "rank" },
				     { "QUEUE", "queue" },
				     { "PEER", "peer" },
				     { "CAUSE", "cause" },
				     { "REPEATS", "repeats" },
				     { "VERDICT", "verdict" },
				     {} };

void put_qp(json *object, const struct observation *qp)
{
	put_known_number(object, "id", qp->id);
	put_string(object, "time", qp->wall_time);
	put_string(object, "ifname", qp->device);
	put_known_number(object, "port", qp->port);
	put_known_number(object, "lqpn", qp->local.qpn);
	put_known_number(object, "rqpn", qp->peer.qpn);
	put_string(object, "status", qp->status_name);
	if (qp->status == QP_UNVERIFIED)
		put_string(object, "unverified", "yes");
	if (qp->exit_signal)
		put_number(object, "exit_signal", qp->exit_signal);
	put_string(object, "owner", qp->owner);
	put_known_number(object, "pid", qp->pid);
	put_string(object, "job", qp->job);
	put_string(object, "rank", qp->rank);
	put_string(object, "pod", pod_of(qp->record));
	put_known_number(object, "queue", qp->queue);
	put_string(object, "peer", qp->peer.address);
	put_string(object, "cause", qp->cause.name);
	put_string(object, "reason", record_get(qp->record, KEY_REASON));
	put_known_number(object, "repeats", record_number(qp->record, KEY_REPEATS));
}

json *qp_row(const struct observation *qp)
{
	struct diagnosis diagnosis;
	json *row;

	if (print_options.details)
		return qp_report(qp);
	row = json_object_new_object();
	put_qp(row, qp);
	if (is_trouble(qp)) {
		diagnosis = diagnose(qp, NULL);
		put_verdict(row, &diagnosis);
	}
	return row;
}

static void put_meaning(json *report, const struct record *record)
{
	const struct error_info *info = status_info(status_of(record));
	int64_t vendor_code = record_number(record, KEY_VENDOR_ERR);
	AUTO_TEXT struct text vendor = {};

	if (info) {
		put_string(report, "meaning", info->meaning);
		put_string(report, "other_end", info->other_end);
	}
	if (vendor_code < 0)
		vendor_code = record_number(record, KEY_VENDOR_SYNDROME);
	if (record_number(record, KEY_ADAPTER_CODE) > 0)
		describe_adapter_code(&vendor, record_get(record, KEY_DRIVER),
				      record_get(record, KEY_ADAPTER_CODE_OF),
				      record_number(record, KEY_ADAPTER_CODE));
	else if (vendor_code > 0)
		describe_vendor_code(&vendor, record_get(record, KEY_DRIVER), vendor_code,
				     status_of(record));
	put_string(report, "vendor_code", vendor.data);
}

json *qp_report(const struct observation *qp)
{
	const struct record *record = qp->record;
	json *event, *keys = json_object_new_object(), *report = json_object_new_object();
	struct diagnosis diagnosis;
	unsigned int i;

	put_qp(report, qp);
	put_string(report, "headline", record->headline);
	put_meaning(report, record);
	if (is_trouble(qp)) {
		diagnosis = diagnose(qp, NULL);
		put_diagnosis(report, &diagnosis);
	}
	put_child(report, "record", keys);
	for (i = 0; i < record->field_count; i++)
		json_object_object_add(keys, record->fields[i].key,
				       json_object_new_string(record->fields[i].value));
	for (i = 0; i < record->event_count; i++) {
		event = add_object(array_at(report, "events"));
		put_seconds(event, "offset", event_offset(&record->events[i]));
		put_string(event, "event", record->events[i].what);
	}
	return report;
}

static void draw_sections(FILE *out, json *values)
{
	AUTO_TEXT struct text line = {};
	const struct key_row *key;
	enum key_section section;
	const char *value;

	for (section = NOT_SHOWN + 1; section < KEY_SECTIONS; section++) {
		text_clear(&line);
		for (key = key_rows; key->name; key++) {
			value = key->section == section ? get_string(values, key->name) : NULL;
			if (value && key->flags & SHOWN_WITHOUT_NAME)
				text_join(&line, ", ", "%s", value);
			else if (value)
				text_join(&line, ", ", "%s %s", key->name, value);
		}
		draw_field(out, section_labels[section], line.data);
	}
}

void draw_qp_report(FILE *out, json *report)
{
	json *event;
	size_t i;

	draw_heading(out, "%s", get_string(report, "headline") ?: "");
	draw_field(out, "Id", get_string(report, "id"));
	draw_field(out, "Cause", get_string(report, "cause"));
	draw_field(out, "Meaning", get_string(report, "meaning"));
	draw_field(out, "Other end", get_string(report, "other_end"));
	draw_field(out, "Vendor code", get_string(report, "vendor_code"));
	draw_diagnosis(out, report, false);
	fputc('\n', out);
	draw_sections(out, get_child(report, "record"));
	fputs("\n  Timeline, in seconds\n", out);
	for (i = 0; (event = item_at(get_child(report, "events"), i)); i++)
		fprintf(out, "  %+15.6f  %s\n", json_object_get_double(get_child(event, "offset")),
			get_string(event, "event") ?: "");
}

void draw_qp_line(FILE *out, json *row)
{
	fprintf(out, "%s id %s %s/%s %s: %s [%s]\n", get_string(row, "time") ?: "-",
		get_string(row, "id") ?: "-", get_string(row, "ifname"), get_string(row, "lqpn"),
		get_string(row, "owner") ?: "-", get_string(row, "reason") ?: "-",
		get_string(row, "verdict") ?: "-");
}

void draw_qp_list(FILE *out, json *rows)
{
	size_t i;

	if (!length_of(rows))
		fputs("No such QPs are on record.\n", out);
	else if (!print_options.details)
		draw_table(out, rows, qp_columns);
	for (i = 0; print_options.details && i < length_of(rows); i++) {
		fputs(i ? "\n" : "", out);
		draw_qp_report(out, item_at(rows, i));
	}
}

void draw_qp_verdict(FILE *out, json *report)
{
	draw_heading(out, "%s", get_string(report, "headline"));
	draw_diagnosis(out, report, false);
}
