// SPDX-License-Identifier: GPL-2.0
#include <poll.h>

#include "base/file.h"
#include "base/memory.h"
#include "commands/command.h"
#include "input/live.h"
#include "report/qp.h"

/* In a storm, one read of the records serves all that came in this time. */
#define PAUSE_MS 200

static int64_t newest_id(void)
{
	AUTO_FREE char *text = read_value(MODULE_SYSFS "/stats/last_id");
	uint64_t id;

	return parse_number(text, &id) ? (int64_t)id : 0;
}

/* Returns false once @left have been printed. */
static bool print_new(const struct arguments *arguments, int64_t *cursor, uint64_t *left)
{
	AUTO_SNAPSHOT struct snapshot snapshot = {};
	struct records *failures = &snapshot.failures;
	size_t first = 0;

	snapshot_load(&snapshot, arguments->from, 0);
	filter_apply(&arguments->filter, failures);
	while (first < failures->count && record_number(failures->items[first], "id") <= *cursor)
		first++;
	if (first < failures->count)
		add_live_details(&snapshot, failures->items + first, failures->count - first);
	for (; first < failures->count && *left; first++, --*left) {
		*cursor = record_number(failures->items[first], "id");
		print_answer(qp_row(failures->items[first]),
			     print_options.details ? draw_qp_report : draw_qp_line);
	}
	return *left && !flush_output();
}

static int run(const struct arguments *arguments)
{
	uint64_t left = arguments->count ?: UINT64_MAX;
	int64_t cursor = 0;
	int watch;

	if (arguments->from) {
		print_new(arguments, &cursor, &left);
		return 0;
	}
	watch = module_watch();
	if (!arguments->filter.since)
		cursor = newest_id();
	while (print_new(arguments, &cursor, &left)) {
		poll(NULL, 0, PAUSE_MS);
		module_await(watch, -1);
	}
	return 0;
}

const struct command watch_command = {
	.name = "watch",
	.summary = "Print each new failure as it happens",
	.help = "With -j, each failure is a JSON object on a line of its own. With the filter "
		"'since',\n"
		"earlier failures are printed first.\n",
	.examples = "  rdma-qperr watch dev mlx5_0\n"
		    "  rdma-qperr -j watch --count 1\n",
	.options = { "count", "from" },
	.takes_filters = true,
	.run = run,
};
