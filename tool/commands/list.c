// SPDX-License-Identifier: GPL-2.0
#include "commands/command.h"
#include "report/gaps.h"
#include "report/qp.h"

static int run(const struct arguments *arguments)
{
	unsigned int parts = arguments->all ? WITH_OTHERS : 0;
	AUTO_SOURCES struct sources sources = {};
	const struct source *source;
	json *rows, *row;
	bool is_whole;
	size_t i;

	if (print_options.details)
		parts |= WITH_TEXT_OF_OTHERS;
	is_whole = read_sources(&sources, arguments->from, &arguments->filter, parts | WITH_GAPS);
	rows = json_object_new_array();
	for (source = sources.items; source < sources.items + sources.count; source++) {
		for (i = 0; i < source->qps.count; i++) {
			row = qp_row(&source->qps.items[i]);
			put_string(row, "host", sources.host_count > 1 ? source->host : NULL);
			if (filter_matches(arguments->filter.verdict, get_string(row, "verdict")))
				json_object_array_add(rows, row);
			else
				json_object_put(row);
		}
	}
	print_with_gaps(rows, draw_qp_list, &sources);
	return !is_whole;
}

const struct command list_command = {
	.name = "list",
	.summary = "List the failed QPs, oldest first",
	.help = "With -d, each QP is printed in full, as 'show' prints it.\n",
	.examples = "  rdma-qperr list owner 'nvme*' since 15m\n"
		    "  rdma-qperr -j list --from dump.tar.gz\n",
	.options = { "all", "from" },
	.takes_filters = true,
	.run = run,
};
