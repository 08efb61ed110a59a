// SPDX-License-Identifier: GPL-2.0
#include "base/file.h"
#include "base/paths.h"
#include "collect/config.h"
#include "commands/command.h"
#include "host/baseline.h"
#include "host/port_counters.h"

static int run(const struct arguments *arguments)
{
	AUTO_MAP struct map devices = {};
	AUTO_GLOB glob_t found;
	struct config config;
	size_t i;
	int err;

	config_load(&config, arguments->config);
	find_paths(&found, RDMA_DEVICES "/*");
	for (i = 0; i < found.gl_pathc; i++) {
		if (!config_ignores_device(&config, last_component(found.gl_pathv[i])))
			map_add(&devices, last_component(found.gl_pathv[i]));
	}
	err = baseline_take(&devices);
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
