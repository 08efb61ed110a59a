// SPDX-License-Identifier: GPL-2.0
#include "commands/command.h"
#include "report/qp.h"

static int run(const struct arguments *arguments)
{
	AUTO_SOURCE struct source source = {};

	print_answer(qp_report(find_qp(&source, arguments->from, arguments->words[0])),
		     draw_qp_report);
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
