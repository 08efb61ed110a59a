// SPDX-License-Identifier: GPL-2.0
#include "collect/collector.h"
#include "commands/command.h"
#include "host/probe.h"
#include "model/facts.h"
#include "report/qp.h"

static int run(const struct arguments *arguments)
{
	AUTO_SOURCE struct source source = {};
	struct observation *qp = find_qp(&source, NULL, arguments->words[0]);
	struct record *record = qp->record;
	struct details found = {};
	struct config config;
	size_t i;

	if (!has_failed(record))
		die("%s has not failed", arguments->words[0]);
	die_on_problem(probe_run(record, source.load_id, &found));
	for (i = 0; i < found.count; i++)
		record_set(record, found.items[i].key, found.items[i].value);
	details_free(&found);
	/* The echoes have made the kernel look for the neighbour again. */
	add_details_of_host(qp, 1, source.load_id);
	print_answer(qp_report(qp), draw_qp_verdict);
	fflush(stdout);
	config_load(&config, arguments->config);
	if (!collect_changes(&config))
		warn("the result is not in the failure's dump yet");
	return 0;
}

const struct command probe_command = {
	.name = "probe",
	.operands = "DEV/QPN|ID",
	.summary = "Ping a failed QP's peer, and refine the verdict",
	.help = "It sends 30 small and 30 full-size pings from the QP's address, with the QP's "
		"traffic\n"
		"class. That takes about 3 s. The result is added to the failure's dump, and "
		"later\n"
		"commands on this host include it.\n",
	.examples = "  rdma-qperr probe mlx5_0/137\n"
		    "  rdma-qperr -j probe 7\n",
	.options = { "config" },
	.min_words = 1,
	.max_words = 1,
	.run = run,
};
