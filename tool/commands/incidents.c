// SPDX-License-Identifier: GPL-2.0
#include "commands/command.h"
#include "report/incidents.h"

static int run(const struct arguments *arguments)
{
	AUTO_SOURCES struct sources sources = {};
	AUTO_FLEET struct fleet fleet = {};
	bool is_whole = read_sources(&sources, arguments->from, &arguments->filter, WITH_GAPS);

	fleet_add_all(&fleet, &sources);
	fleet_connect(&fleet, sources.host_count > 1);
	print_answer(incidents_report(&fleet), draw_incidents);
	return !is_whole;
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
