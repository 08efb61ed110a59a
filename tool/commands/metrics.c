// SPDX-License-Identifier: GPL-2.0
#include "commands/command.h"
#include "input/live.h"
#include "report/metrics.h"

static int run(const struct arguments *arguments)
{
	const char *problem = arguments->from ? NULL : module_problem();
	AUTO_SOURCE struct source source = {};
	AUTO_TEXT struct text text = {};
	json *metrics;

	/* Without the module it still writes, so that an old file stops saying that all is well. */
	if (problem)
		warn("%s", problem);
	else
		die_on_problem(source_read(&source, arguments->from, &arguments->filter,
					   WITH_COUNTERS));
	metrics = metrics_report(problem ? NULL : &source);
	if (print_options.json) {
		print_answer(metrics, NULL);
	} else {
		write_metrics(&text, metrics);
		json_object_put(metrics);
		write_output(arguments, &text, 0644);
	}
	return !!problem;
}

const struct command metrics_command = {
	.name = "metrics",
	.summary = "Print counters for Prometheus",
	.help = "Use -o to write a file for node_exporter's textfile collector.\n",
	.examples = "  rdma-qperr metrics -o /var/lib/prometheus/node-exporter/rdma_qperr.prom\n",
	.options = { "output", "from" },
	.run = run,
};
