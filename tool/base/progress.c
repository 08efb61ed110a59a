// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/progress.h"
#include "base/text.h"

#define FIRST_DELAY 0.5
#define INTERVAL 0.2
#define ERASE_LINE "\r\033[K"

static bool is_shown;

void progress_show(uint64_t count, const char *things)
{
	static double next;
	double now = monotonic_now();

	next = next ?: now + FIRST_DELAY;
	if (now < next)
		return;
	next = now + INTERVAL;
	if (!isatty(STDERR_FILENO) || equals(getenv("TERM"), "dumb"))
		return;
	fprintf(stderr, ERASE_LINE "Reading: %ju %s", count, things);
	is_shown = true;
}

void progress_clear(void)
{
	if (is_shown)
		fputs(ERASE_LINE, stderr);
	is_shown = false;
}
