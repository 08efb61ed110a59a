// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/job.h"
#include "base/memory.h"

#define MAX_OUTPUT (32 << 20)
#define NOT_INSTALLED 127
#define EXIT_POLL_MS 1

static void run_in_child(const struct job *job, int output)
{
	int fd;

	dup2(output, STDOUT_FILENO);
	dup2(output, STDERR_FILENO);
	/* A child that hangs for ever must not hold the collector's lock. */
	for (fd = STDERR_FILENO + 1; fd < 256; fd++)
		close(fd);
	if (job->function) {
		job->function(job->context);
		fflush(stdout);
		_exit(0);
	}
	setenv("PATH", "/usr/sbin:/usr/bin:/sbin:/bin", 0);
	execvp(job->argv[0], (char **)job->argv);
	_exit(NOT_INSTALLED);
}

static void start_job(struct job *job)
{
	int ends[2];

	job->fd = -1;
	job->pid = 0;
	job->problem = "could not be started";
	if (pipe2(ends, O_CLOEXEC))
		return;
	job->pid = fork();
	if (!job->pid)
		run_in_child(job, ends[1]);
	close(ends[1]);
	if (job->pid > 0)
		job->fd = ends[0];
	else
		close(ends[0]);
}

static void close_output(struct job *job)
{
	if (job->fd >= 0)
		close(job->fd);
	job->fd = -1;
}

/* One that is stuck in the kernel cannot be waited for. */
static void abandon_job(struct job *job, const char *problem)
{
	kill(job->pid, SIGKILL);
	waitpid(job->pid, NULL, WNOHANG);
	close_output(job);
	job->pid = 0;
	job->problem = problem;
}

/* The end of its output is not its end: it may hang while it closes its other files. */
static void reap_job(struct job *job)
{
	int status = 0;

	if (!waitpid(job->pid, &status, WNOHANG))
		return;
	job->pid = 0;
	if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_INSTALLED)
		job->problem = "not installed";
	else
		job->problem = status ? "failed" : NULL;
}

static void read_output(struct job *job)
{
	char chunk[65536];
	ssize_t length = read(job->fd, chunk, sizeof(chunk));

	if (length <= 0)
		close_output(job);
	else if (job->output.length > MAX_OUTPUT)
		abandon_job(job, "cut off at 32 MiB");
	else
		text_append(&job->output, chunk, length);
}

void run_jobs(struct job *jobs, size_t count, double timeout)
{
	AUTO_FREE struct pollfd *pipes = allocate(count, sizeof(*pipes));
	double left, deadline;
	size_t i, running, writing;

	fflush(NULL);
	for (i = 0; i < count; i++)
		start_job(&jobs[i]);
	deadline = monotonic_now() + timeout;
	while ((left = deadline - monotonic_now()) > 0) {
		for (i = 0, running = 0, writing = 0; i < count; i++) {
			if (jobs[i].pid > 0 && jobs[i].fd < 0)
				reap_job(&jobs[i]);
			pipes[i] = (struct pollfd){ .fd = jobs[i].fd, .events = POLLIN };
			running += jobs[i].pid > 0;
			writing += jobs[i].fd >= 0;
		}
		if (!running)
			return;
		poll(pipes, count, running > writing ? EXIT_POLL_MS : (int)(left * 1000) + 1);
		for (i = 0; i < count; i++) {
			if (pipes[i].revents)
				read_output(&jobs[i]);
		}
	}
	for (i = 0; i < count; i++) {
		if (jobs[i].pid > 0)
			abandon_job(&jobs[i], "timed out");
	}
}
