// SPDX-License-Identifier: GPL-2.0
#include "commands/command.h"
#include "report/qp.h"

static int run(const struct arguments *arguments)
{
	unsigned int parts = arguments->all ? WITH_OTHERS : 0;
	AUTO_SOURCE struct source source = {};
	json *rows;
	size_t i;

	if (print_options.details)
		parts |= WITH_TEXT_OF_OTHERS;
	die_on_problem(source_read(&source, arguments->from, &arguments->filter, parts));
	rows = json_object_new_array();
	for (i = 0; i < source.qps.count; i++)
		json_object_array_add(rows, qp_row(&source.qps.items[i]));
	print_answer(rows, draw_qp_list);
	return 0;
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
