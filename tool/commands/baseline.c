// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/paths.h"
#include "collect/config.h"
#include "commands/command.h"
#include "host/baseline.h"
#include "host/counter_sample.h"

static int run(const struct arguments *arguments)
{
	AUTO_TEXT struct text sample = {};
	struct rdma_ports ports = {};
	struct config config;
	size_t i;
	int err;

	config_load(&config, arguments->config);
	list_rdma_ports(&ports);
	for (i = 0; i < ports.count; i++) {
		if (!config_ignores_device(&config, ports.items[i].device))
			sample_port(&sample, &ports.items[i]);
	}
	free(ports.items);
	err = baseline_keep(&sample);
	if (err)
		die("cannot write to " RUN_DIRECTORY ": %s", strerror(err));
	return 0;
}

const struct command baseline_command = {
	.name = "baseline",
	.summary = "Sample the ports' error counters (a timer runs this)",
	.help = "A verdict considers how far the counters rose during a failure. That needs a "
		"sample\n"
		"from before the failure.\n",
	.examples = "  rdma-qperr baseline\n",
	.options = { "config" },
	.run = run,
};
