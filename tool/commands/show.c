// SPDX-License-Identifier: GPL-2.0
#include "commands/command.h"
#include "model/observe.h"
#include "report/qp.h"

static int run(const struct arguments *arguments)
{
	AUTO_SNAPSHOT struct snapshot snapshot = {};
	struct record *record = find_record(&snapshot, arguments->from, arguments->words[0]);
	struct observation qp = observe_record(record, NULL);

	print_answer(qp_report(&qp), draw_qp_report);
	return 0;
}

const struct command show_command = {
	.name = "show",
	.operands = "DEV/QPN|ID",
	.summary = "Show one QP: its owner, verdict, path and timeline",
	.help = "ID is a failure's id, as 'list' prints it. QP numbers are reused, so DEV/QPN "
		"names the\n"
		"newest failure with that number, or the newest QP with it if none has failed.\n",
	.examples = "  rdma-qperr show mlx5_0/137\n"
		    "  rdma-qperr show 7 --from dump.tar.gz\n",
	.options = { "from" },
	.min_words = 1,
	.max_words = 1,
	.run = run,
};
