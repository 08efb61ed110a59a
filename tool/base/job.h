/* SPDX-License-Identifier: GPL-2.0 */
/* Work in child processes, so that a source which hangs costs only its own output. */
#ifndef TOOL_BASE_JOB_H
#define TOOL_BASE_JOB_H

#include <sys/types.h>

#include "base/text.h"

#define JOB_MAX_WORDS 8

struct job {
	/* A program, run with no shell; or else a function that prints to standard output. */
	const char *argv[JOB_MAX_WORDS];
	void (*function)(const void *context);
	const void *context;

	struct text output; /* what it wrote, even if it did not finish */
	const char *problem; /* NULL if it finished well */
	pid_t pid;
	int fd;
};

/* Runs them side by side, and returns within @timeout seconds. */
void run_jobs(struct job *jobs, size_t count, double timeout);

#endif
