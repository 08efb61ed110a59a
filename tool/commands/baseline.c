// SPDX-License-Identifier: GPL-2.0
#include "commands/command.h"
#include "host/baseline.h"
#include "input/live.h"

static int run(const struct arguments *arguments)
{
	int err = baseline_take();

	if (err)
		die("cannot write to " RUN_DIRECTORY ": %s", strerror(err));
	return 0;
}

const struct command baseline_command = {
	"baseline",
	"",
	"Sample the ports' error counters (a timer runs this)",
	"A verdict weighs the counters' rise across a failure, and so needs a sample from before "
	"it.\n\n"
	"Examples:\n"
	"  rdma-qperr baseline\n",
	0,
	0,
	0,
	run,
};
