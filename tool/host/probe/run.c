// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "base/clock.h"
#include "base/job.h"
#include "base/memory.h"
#include "host/probe/run.h"

/* Only a driver that hangs takes this long. */
#define TIMEOUT_SECONDS 20

/* What a child writes last. Libraries may have written warnings before it. */
struct outcome {
	struct ping_result pings;
	struct request_result requests;
	char problem[160];
};

static void send_outcome(struct outcome *outcome, const char *problem)
{
	snprintf(outcome->problem, sizeof(outcome->problem), "%s", problem ?: "");
	fwrite(outcome, sizeof(*outcome), 1, stdout);
}

static void ping_in_child(const void *path)
{
	struct outcome outcome = {};
	struct path_ends ends = {};

	send_outcome(&outcome, enter_path(path, &ends) ?: ping_path(path, &ends, &outcome.pings));
}

static void request_in_child(const void *path)
{
	struct outcome outcome = {};
	struct path_ends ends = {};

	send_outcome(&outcome,
		     enter_path(path, &ends) ?: request_over_path(path, &ends, &outcome.requests));
}

/* A child that hangs as it exits has still given its outcome. */
static const char *receive_outcome(struct job *job, struct outcome *outcome)
{
	bool is_whole = job->output.length >= sizeof(*outcome) &&
			!job->output.data[job->output.length - 1];

	*outcome = (struct outcome){};
	if (is_whole)
		memcpy(outcome, job->output.data + job->output.length - sizeof(*outcome),
		       sizeof(*outcome));
	text_free(&job->output);
	if (!is_whole)
		return intern_format("the probe %s", job->problem ?: "failed");
	return *outcome->problem ? intern(outcome->problem) : NULL;
}

/* Returns how many of the @probes it has dealt with. */
static size_t run_batch(struct probe *probes, size_t count)
{
	struct job jobs[2 * PROBES_AT_ONCE], *job = jobs;
	struct outcome outcome;
	size_t i, taken;

	for (taken = 0; taken < count && job < jobs + ARRAY_SIZE(jobs); taken++) {
		const struct probe_path *path = &probes[taken].path;

		probes[taken].began = monotonic_now();
		probes[taken].ping_problem = path->problem;
		probes[taken].request_problem = path->problem;
		if (path->problem)
			continue;
		*job++ = (struct job){ .function = request_in_child, .context = path };
		*job++ = (struct job){ .function = ping_in_child, .context = path };
	}
	run_jobs(jobs, job - jobs, TIMEOUT_SECONDS);
	for (i = 0, job = jobs; i < taken; i++) {
		if (probes[i].path.problem)
			continue;
		probes[i].request_problem = receive_outcome(job++, &outcome);
		probes[i].requests = outcome.requests;
		probes[i].ping_problem = receive_outcome(job++, &outcome);
		probes[i].pings = outcome.pings;
	}
	return taken;
}

void run_probes(struct probe *probes, size_t count)
{
	size_t done = 0;

	while (done < count)
		done += run_batch(probes + done, count - done);
}
