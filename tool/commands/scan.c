// SPDX-License-Identifier: GPL-2.0
#include "commands/command.h"
#include "host/scan.h"
#include "input/live.h"
#include "model/facts.h"
#include "report/print.h"

static const struct record *record_of(const struct records *records, json *qp)
{
	size_t i;

	for (i = 0; i < records->count; i++) {
		if (record_is(records->items[i], "device", get_string(qp, "ifname")) &&
		    record_is(records->items[i], "qpn", get_string(qp, "lqpn")) &&
		    record_is(records->items[i], "status", "live"))
			return records->items[i];
	}
	return NULL;
}

static void draw_found(FILE *out, json *found)
{
	static const struct column columns[] = {
		{ "DEV", "ifname" }, { "PORT", "port" },   { "LQPN", "lqpn" },
		{ "RQPN", "rqpn" },  { "STATE", "state" }, { "OWNER", "owner" },
		{ "PID", "pid" },    { "PEER", "peer" },   {}
	};

	if (length_of(found))
		draw_table(out, found, columns);
	else
		fputs("No QP is in ERR without a record of why.\n", out);
}

static int run(const struct arguments *arguments)
{
	json *qp, *in_error, *found = json_object_new_array();
	AUTO_SNAPSHOT struct snapshot snapshot = {};
	const struct record *record;
	size_t i;

	if (module_problem())
		die("%s", module_problem());
	if (!arguments->force && !scan_is_safe())
		die("on this kernel, listing QPs can crash it if one is destroyed meanwhile; use "
		    "--force if none will be");
	in_error = scan_for_errors(arguments->filter.device);
	/* After the scan, so that a QP which has failed or closed meanwhile is known to have. */
	snapshot_load(&snapshot, NULL, WITH_OTHERS);
	for (i = 0; (qp = item_at(in_error, i)); i++) {
		record = record_of(&snapshot.others, qp);
		if (!record || !filter_accepts(&arguments->filter, record))
			continue;
		put_string(qp, "owner", record_get(record, "owner"));
		put_string(qp, "peer", peer_address(record));
		json_object_array_add(found, json_object_get(qp));
	}
	json_object_put(in_error);
	print_answer(found, draw_found);
	return 0;
}

const struct command scan_command = {
	.name = "scan",
	.summary = "Find QPs that are in the error state, but have no record of a failure",
	.help = "On hardware, the QPs of a hung job often look like that. The scan sends the "
		"adapter one\n"
		"firmware command for each QP.\n",
	.examples = "  rdma-qperr scan\n"
		    "  rdma-qperr scan --force dev mlx5_0\n",
	.options = { "force" },
	.takes_filters = true,
	.run = run,
};
