// SPDX-License-Identifier: GPL-2.0
#include "commands/command.h"
#include "report/qp.h"

static int run(const struct arguments *arguments)
{
	AUTO_SNAPSHOT struct snapshot snapshot = {};
	struct record *record = snapshot_find(&snapshot, arguments->from, arguments->words[0]);

	add_live_details(&snapshot, &record, 1);
	print_answer(qp_report(record), draw_qp_report);
	return 0;
}

const struct command show_command = {
	"show",
	"[--from DUMP] DEV/QPN|ID",
	"Show one QP: its owner, verdict, path and timeline",
	"DEV/QPN is that number's newest failure, or else its newest record.\n\n"
	"Examples:\n"
	"  rdma-qperr show mlx5_0/137\n"
	"  rdma-qperr show 7 --from dump.tar.gz\n",
	TAKES_FROM,
	1,
	1,
	run,
};
