// SPDX-License-Identifier: GPL-2.0
#include "commands/command.h"
#include "report/qp.h"

static void draw_list_of_qps(FILE *out, json *rows)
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

static int run(const struct arguments *arguments)
{
	AUTO_SNAPSHOT struct snapshot snapshot = {};
	json *rows = json_object_new_array();
	size_t i;

	load_filtered(&snapshot, arguments, arguments->all ? WITH_OTHERS : 0);
	if (print_options.details)
		add_live_details(&snapshot, snapshot.others.items, snapshot.others.count);
	for (i = 0; i < snapshot.failures.count; i++)
		json_object_array_add(rows, qp_row(snapshot.failures.items[i]));
	for (i = 0; i < snapshot.others.count; i++)
		json_object_array_add(rows, qp_row(snapshot.others.items[i]));
	print_answer(rows, draw_list_of_qps);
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
