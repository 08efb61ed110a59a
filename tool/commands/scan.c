// SPDX-License-Identifier: GPL-2.0
#include "base/map.h"
#include "base/memory.h"
#include "commands/command.h"
#include "host/scan.h"
#include "input/live.h"
#include "model/observe.h"
#include "report/scan.h"

static char *qp_name(const char *device, int64_t qpn)
{
	return format_string("%s/%jd", device ?: "", qpn);
}

static void index_live_records(struct map *live, const struct records *records)
{
	size_t i;

	for (i = 0; i < records->count; i++) {
		struct record *record = records->items[i];
		AUTO_FREE char *name = qp_name(record_get(record, KEY_DEVICE),
					       record_number(record, KEY_QPN));

		if (record_is(record, KEY_STATUS, "live"))
			map_add(live, name)->value = record;
	}
}

static int run(const struct arguments *arguments)
{
	AUTO_OBSERVATIONS struct observations in_error = {};
	AUTO_SNAPSHOT struct snapshot snapshot = {};
	AUTO_MAP struct map live = {};
	struct observation recorded;
	json *rows;
	size_t i;

	die_on_problem(module_problem());
	if (!arguments->force && !scan_is_safe())
		die("on this kernel, listing QPs can crash it if one is destroyed meanwhile; use "
		    "--force if none will be");
	die_on_problem(scan_for_errors(arguments->filter.device, &in_error));
	/* After the scan, so that a QP which has failed or closed meanwhile is known to have. */
	die_on_problem(snapshot_load(&snapshot, NULL, WITH_OTHERS));
	filter_apply(&arguments->filter, &snapshot.others);
	index_live_records(&live, &snapshot.others);
	rows = json_object_new_array();
	for (i = 0; i < in_error.count; i++) {
		const struct observation *found = &in_error.items[i];
		AUTO_FREE char *name = qp_name(found->device, found->local.qpn);
		struct record *record = map_get(&live, name);

		if (!record)
			continue;
		recorded = observe_record(record, NULL);
		json_object_array_add(rows, scan_row(found, &recorded));
	}
	print_answer(rows, draw_scan);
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
