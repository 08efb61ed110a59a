// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/job.h"
#include "host/udev.h"

#define FIRST_TO_READ_USR_LOCAL 242
#define TIMEOUT_SECONDS 10

bool udev_reads(const char *rule_path)
{
	struct job job = { .argv = { "udevadm", "--version" } };
	bool reads;

	if (!starts_with(rule_path, "/usr/local/"))
		return true;
	run_jobs(&job, 1, TIMEOUT_SECONDS);
	reads = !job.problem && strtol(text_of(&job.output), NULL, 10) >= FIRST_TO_READ_USR_LOCAL;
	text_free(&job.output);
	return reads;
}
