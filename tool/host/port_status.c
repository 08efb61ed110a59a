// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "base/job.h"
#include "base/memory.h"
#include "host/counter_sample.h"
#include "host/port_status.h"

/* Most callers of a health check give up after 5 s. */
#define TIMEOUT_SECONDS 3.5
#define FAILED_MARK "management QP failed"

/* The state, a line on QP 1, and the sample. What came before a hang still arrives. */
static void print_status(const void *context)
{
	struct port_status status = *(const struct port_status *)context;

	status.state = port_attribute(&status.port, "state");
	if (!status.state)
		return;
	puts(status.state);
	fflush(stdout);
	puts(is_active(&status) && management_qp_failed(&status.port) ? FAILED_MARK : "-");
	fflush(stdout);
	if (!status.skips_counters)
		sample_port(&status.sample, &status.port);
	fputs(text_of(&status.sample), stdout);
	text_free(&status.sample);
}

void read_port_statuses(struct port_status *statuses, size_t count)
{
	AUTO_FREE struct job *jobs = allocate(count, sizeof(*jobs));
	char *cursor;
	size_t i;

	for (i = 0; i < count; i++)
		jobs[i] = (struct job){ .function = print_status, .context = &statuses[i] };
	run_jobs(jobs, count, TIMEOUT_SECONDS);
	for (i = 0; i < count; i++) {
		cursor = jobs[i].output.data;
		statuses[i].state = intern(next_line(&cursor));
		statuses[i].management_qp_failed = equals(next_line(&cursor), FAILED_MARK);
		statuses[i].is_complete = statuses[i].state && !jobs[i].problem;
		if (statuses[i].is_complete && cursor)
			text_add(&statuses[i].sample, "%s", cursor);
		text_free(&jobs[i].output);
	}
}
