// SPDX-License-Identifier: GPL-2.0
#include "commands/command.h"
#include "host/probe.h"
#include "model/facts.h"
#include "report/qp.h"

static void draw_probe(FILE *out, json *report)
{
	draw_heading(out, "%s", get_string(report, "headline"));
	draw_diagnosis(out, report);
}

static int run(const struct arguments *arguments)
{
	AUTO_SNAPSHOT struct snapshot snapshot = {};
	struct record *record = snapshot_find(&snapshot, NULL, arguments->words[0]);

	if (!has_failed(record))
		die("%s has not failed", arguments->words[0]);
	add_live_details(&snapshot, &record, 1);
	probe_run(record, snapshot.load_id);
	/* The echoes have made the kernel look for the neighbour again. */
	add_live_details(&snapshot, &record, 1);
	print_answer(qp_report(record), draw_probe);
	return 0;
}

const struct command probe_command = {
	.name = "probe",
	.operands = "DEV/QPN|ID",
	.summary = "Ping a failed QP's peer, and refine the verdict",
	.help = "It sends 30 small and 30 full-size pings from the QP's address, with the QP's "
		"traffic\n"
		"class. That takes about 3 s. Later commands and dumps on this host include the "
		"result.\n",
	.examples = "  rdma-qperr probe mlx5_0/137\n"
		    "  rdma-qperr -j probe 7\n",
	.min_words = 1,
	.max_words = 1,
	.run = run,
};
