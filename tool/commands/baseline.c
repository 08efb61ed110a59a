// SPDX-License-Identifier: GPL-2.0
#include "base/paths.h"
#include "commands/command.h"
#include "host/baseline.h"

static int run(const struct arguments *arguments)
{
	int err = baseline_take();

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
	.run = run,
};
