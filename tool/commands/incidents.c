// SPDX-License-Identifier: GPL-2.0
#include "commands/command.h"
#include "report/incidents.h"
#include "report/print.h"

static int run(const struct arguments *arguments)
{
	AUTO_SNAPSHOT struct snapshot snapshot = {};
	AUTO_FLEET struct fleet fleet = {};

	load_filtered(&snapshot, arguments, 0);
	fleet_add(&fleet, &snapshot);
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
