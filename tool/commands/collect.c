// SPDX-License-Identifier: GPL-2.0
#include "collect/collector.h"
#include "commands/command.h"

static int run(const struct arguments *arguments)
{
	struct config config;

	/* A mistake in the settings must not cost the dump. */
	config_load(&config, arguments->config);
	return !collect(&config);
}

const struct command collect_command = {
	.name = "collect",
	.summary = "Save the failures and stalls that no dump has yet (udev runs this)",
	.examples = "  rdma-qperr collect\n",
	.options = { "config" },
	.run = run,
};
