// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "collect/config.h"
#include "commands/command.h"
#include "report/health.h"

enum {
	EXIT_FIT = 0,
	EXIT_UNFIT = 1,
	EXIT_CANNOT_TELL = 3,
};

static int run(const struct arguments *arguments)
{
	AUTO_HEALTH struct health health = {};
	struct health_settings settings;
	struct config config;

	/* One bad line must not hide a dead port, but a file of settings may excuse one. */
	if (!config_load(&config, arguments->config) &&
	    access(arguments->config ?: CONFIG_PATH, R_OK)) {
		map_add(&health.doubts, "the settings cannot be read");
	} else {
		settings = config_health(&config);
		check_health(&health, &settings);
	}
	print_answer(health_report(&health), draw_health);
	if (health.count)
		return EXIT_UNFIT;
	return health.doubts.count ? EXIT_CANNOT_TELL : EXIT_FIT;
}

const struct command health_command = {
	.name = "health",
	.summary = "Say in one line whether this host is fit for RDMA work",
	.help = "It is unfit if an adapter has failed, if a management QP is in ERR, or if a port\n"
		"that was in use is down, flaps or corrupts packets. A job's own failures do not\n"
		"count. It sends nothing. The exit status is 0 if the host is fit, 1 if it is "
		"not,\n"
		"and 3 if that cannot be told, or after any error.\n",
	.examples = "  rdma-qperr health\n"
		    "  rdma-qperr -j health\n",
	.options = { "config" },
	.error_status = EXIT_CANNOT_TELL,
	.run = run,
};
