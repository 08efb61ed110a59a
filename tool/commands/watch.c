// SPDX-License-Identifier: GPL-2.0
#include <poll.h>

#include "base/file.h"
#include "base/memory.h"
#include "commands/command.h"
#include "diagnose/diagnosis.h"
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

/* Moves the filter past what it prints. Returns false once @left have been printed. */
static bool print_source(const struct source *source, struct filter *filter, uint64_t *left)
{
	size_t i;

	for (i = 0; i < source->qps.count && *left; i++) {
		filter->after_id = source->qps.items[i].id;
		if (!filter_matches(filter->verdict,
				    diagnose(&source->qps.items[i], NULL).verdict->name))
			continue;
		--*left;
		print_answer(qp_row(&source->qps.items[i]),
			     print_options.details ? draw_qp_report : draw_qp_line);
	}
	return *left && !flush_output();
}

static bool print_new(struct filter *filter, uint64_t *left)
{
	AUTO_SOURCES struct sources sources = {};

	read_sources(&sources, NULL, filter, 0);
	return print_source(sources.items, filter, left);
}

static int print_saved(const struct paths *paths, struct filter *filter, uint64_t *left)
{
	AUTO_SOURCES struct sources sources = {};
	bool is_whole = read_sources(&sources, paths, filter, 0);
	size_t i;

	for (i = 0; i < sources.count && print_source(&sources.items[i], filter, left); i++)
		;
	return !is_whole;
}

static int run(const struct arguments *arguments)
{
	uint64_t left = arguments->count ?: UINT64_MAX;
	struct filter filter = arguments->filter;
	int watch;

	if (arguments->from)
		return print_saved(arguments->from, &filter, &left);
	watch = module_watch();
	if (watch < 0)
		die("%s", module_problem() ?: "cannot watch the module");
	if (!filter.since)
		filter.after_id = newest_id();
	while (print_new(&filter, &left)) {
		poll(NULL, 0, PAUSE_MS);
		if (!module_await(watch, -1))
			die("the module was unloaded");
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
