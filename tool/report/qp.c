// SPDX-License-Identifier: GPL-2.0
#include "base/memory.h"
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
				     { "OWNER", "owner" },
				     { "PID", "pid" },
				     { "QUEUE", "queue" },
				     { "PEER", "peer" },
				     { "CAUSE", "cause" },
				     { "VERDICT", "verdict" },
				     {} };

/* A line of the report: these keys, each with its name unless it stands alone. */
static const struct {
	const char *label;
	const char *keys[12];
} sections[] = {
	{ "Owner",
	  { "owner", "pid", "uid", "role", "queue", "controller_id", "label", "process" } },
	{ "Command", { "cmdline" } },
	{ "Runs in", { "cgroup", "container" } },
	{ "Serves", { "nvme_controller", "nvme_subsystem", "nfs_mount", "scsi_host" } },
	{ "QP",
	  { "type", "state", "queried_state", "driver", "transport", "sq_depth", "rq_depth",
	    "send_cq_depth", "recv_cq_depth" } },
	{ "Local",
	  { "local_addr", "local_port", "interface", "interface_mtu", "local_gid", "gid_index",
	    "gid_type", "pkey" } },
	{ "Peer", { "peer_addr", "peer_port", "peer_qpn", "peer_gid", "peer_lid", "neighbour" } },
	{ "Path",
	  { "mtu", "traffic_class", "sl", "timeout", "retry_cnt", "rnr_retry", "min_rnr_timer" } },
	{ "PSNs", { "sq_psn", "end_sq_psn", "rq_psn", "end_rq_psn", "last_acked_psn" } },
	{ "Adapter", { "syndrome", "vendor_syndrome", "hw_syndrome_type", "hw_syndrome" } },
	{ "When",
	  { "failed_at", "found_at", "repeats", "last_repeat_at", "created_at", "first_seen_at" } },
	{ "Teardown", { "teardown_by", "exit_signal", "destroyed", "flushes", "events_lost" } },
	{ "Stack", { "teardown_stack" } },
	{ "Note", { "note" } },
};

static void copy_number(json *object, const char *key, const struct record *record,
			const char *from)
{
	int64_t number = record_number(record, from);

	if (number >= 0)
		put_number(object, key, number);
}

void put_qp(json *object, const struct record *record)
{
	copy_number(object, "id", record, "id");
	put_string(object, "time", origin_at(record));
	put_string(object, "ifname", record_get(record, "device"));
	copy_number(object, "port", record, "port");
	copy_number(object, "lqpn", record, "qpn");
	copy_number(object, "rqpn", record, "peer_qpn");
	put_string(object, "status", record_get(record, "status"));
	put_string(object, "owner", record_get(record, "owner"));
	copy_number(object, "pid", record, "pid");
	copy_number(object, "queue", record, "queue");
	put_string(object, "peer", peer_address(record));
	put_string(object, "cause", record_get(record, "cause"));
	put_string(object, "reason", record_get(record, "reason"));
	copy_number(object, "repeats", record, "repeats");
}

json *qp_row(const struct record *record)
{
	struct diagnosis diagnosis;
	json *row;

	if (print_options.details)
		return qp_report(record);
	row = json_object_new_object();
	put_qp(row, record);
	if (has_failed(record)) {
		diagnosis = diagnose(record, NULL);
		put_verdict(row, &diagnosis);
	}
	return row;
}

static void put_meaning(json *report, const struct record *record)
{
	const struct error_info *info = status_info(status_of(record));
	int64_t vendor_code = record_number(record, "vendor_err");
	AUTO_TEXT struct text vendor = {};

	if (info) {
		put_string(report, "meaning", info->meaning);
		put_string(report, "other_end", info->other_end);
	}
	if (vendor_code < 0)
		vendor_code = record_number(record, "vendor_syndrome");
	if (vendor_code > 0)
		describe_vendor_code(&vendor, record_get(record, "driver"), vendor_code,
				     status_of(record));
	put_string(report, "vendor_code", vendor.data);
}

json *qp_report(const struct record *record)
{
	json *event, *keys = json_object_new_object(), *report = json_object_new_object();
	struct diagnosis diagnosis;
	unsigned int i;

	put_qp(report, record);
	put_string(report, "headline", record->headline);
	put_meaning(report, record);
	if (has_failed(record)) {
		diagnosis = diagnose(record, NULL);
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

static void draw_sections(FILE *out, json *keys)
{
	AUTO_TEXT struct text line = {};
	const char *const *key;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(sections); i++) {
		text_clear(&line);
		for (key = sections[i].keys; *key; key++) {
			if (!get_string(keys, *key))
				continue;
			if (!sections[i].keys[1] || equals(*key, "owner"))
				text_add(&line, "%s", get_string(keys, *key));
			else
				text_join(&line, ", ", "%s %s", *key, get_string(keys, *key));
		}
		draw_field(out, sections[i].label, line.data);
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
	draw_diagnosis(out, report);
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
