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

const struct command probe_qp_command = {
	"probe",
	"DEV/QPN|ID",
	"Ping a failed QP's peer, and refine the verdict",
	"It sends 30 small and 30 full-size echoes, from the QP's address and with its traffic\n"
	"class, in about 3 s. Later commands and dumps on this host include the result.\n\n"
	"Examples:\n"
	"  rdma-qperr probe mlx5_0/137\n"
	"  rdma-qperr -j probe 7\n",
	0,
	1,
	1,
	run,
};
