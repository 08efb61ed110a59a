// SPDX-License-Identifier: GPL-2.0
#include "commands/command.h"
#include "report/incidents.h"

static int run(const struct arguments *arguments)
{
	AUTO_SOURCE struct source source = {};
	AUTO_FLEET struct fleet fleet = {};

	die_on_problem(source_read(&source, arguments->from, &arguments->filter, 0));
	fleet_add(&fleet, &source);
	fleet_connect(&fleet, false);
	print_answer(incidents_report(&fleet), draw_incidents);
	return 0;
}

const struct command incidents_command = {
	.name = "incidents",
	.summary = "Group the failures that share a cause",
	.examples = "  rdma-qperr incidents since 1h\n"
		    "  rdma-qperr incidents --from dump.tar.gz\n",
	.options = { "from" },
	.takes_filters = true,
	.run = run,
};
