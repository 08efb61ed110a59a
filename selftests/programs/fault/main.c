// SPDX-License-Identifier: GPL-2.0
/*
 * usage: fault STEP...
 * Runs the steps in order. A step is NAME, NAME=VALUE, or either behind "client."
 * or "server.". One process can hold both ends. The tables below list the steps.
 */
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "fault.h"

struct settings settings = {
	.port = "7471",
	.data_length = -1,
	.timeout = 17,
	.retry = 6,
	.cq = 256,
	.depth = 64,
};

struct end client = { .name = "client" }, server = { .name = "server" };
struct rdma_event_channel *channel;
bool quiet;

/* What the running step was given. */
static struct end *end;
static const char *text;
static int number;

void require(bool ok, const char *what)
{
	if (ok)
		return;
	fprintf(stderr, "fault: %s failed: %s\n", what, strerror(errno));
	exit(1);
}

void report(const struct end *who, const char *format, ...)
{
	va_list arguments;

	if (quiet)
		return;
	va_start(arguments, format);
	printf("%s ", who->name);
	vprintf(format, arguments);
	putchar('\n');
	va_end(arguments);
}

static bool is_answered(const struct end *who)
{
	return has_cm_event(who, RDMA_CM_EVENT_ESTABLISHED) ||
	       has_cm_event(who, RDMA_CM_EVENT_REJECTED) ||
	       has_cm_event(who, RDMA_CM_EVENT_UNREACHABLE) ||
	       has_cm_event(who, RDMA_CM_EVENT_CONNECT_ERROR);
}

static bool is_disconnected(const struct end *who)
{
	return has_cm_event(who, RDMA_CM_EVENT_DISCONNECTED);
}

static bool has_sign(const struct end *who)
{
	return who->errors || who->flushes || who->events || is_disconnected(who);
}

static bool has_outcome(const struct end *who)
{
	return who->successes || has_sign(who);
}

static bool has_failure(const struct end *who)
{
	return who->errors || who->flushes;
}

static bool has_event(const struct end *who)
{
	return who->events;
}

static bool is_resumed(const struct end *who)
{
	struct timespec at_once = {};
	sigset_t resume;

	sigemptyset(&resume);
	sigaddset(&resume, SIGUSR1);
	return sigtimedwait(&resume, NULL, &at_once) > 0;
}

static int parse_hex(const char *hex, uint8_t *bytes, int size)
{
	int length = 0;

	while (length < size && sscanf(hex + 2 * length, "%2hhx", &bytes[length]) == 1)
		length++;
	return length;
}

static void set_name(void)
{
	uint8_t name[16] = {};

	parse_hex(text, name, sizeof(name) - 1);
	prctl(PR_SET_NAME, name);
}

/* Writes until one fails, or at most that many times. */
static void stream(int length, int count)
{
	while (count-- && !has_sign(end)) {
		end->successes = 0;
		post_send(end, IBV_WR_RDMA_WRITE, length, SOUND);
		watch_until(end, has_outcome);
	}
}

static bool apply_setting(const char *name)
{
	const struct {
		const char *name;
		int *number;
		const char **text;
	} * row, table[] = {
		{ "from", NULL, &settings.client_address },
		{ "to", NULL, &settings.server_address },
		{ "port", NULL, &settings.port },
		{ "timeout", &settings.timeout, NULL },
		{ "retry", &settings.retry, NULL },
		{ "rnr", &settings.rnr, NULL },
		{ "cq", &settings.cq, NULL },
		{ "depth", &settings.depth, NULL },
		{},
	};

	for (row = table; row->name && strcmp(row->name, name); row++)
		;
	if (row->number)
		*row->number = number;
	if (row->text)
		*row->text = text;
	return row->name;
}

static bool post(const char *name)
{
	static const struct {
		const char *name;
		enum ibv_wr_opcode opcode;
		enum defect defect;
	} * row, table[] = {
		{ "send", IBV_WR_SEND, SOUND },
		{ "write", IBV_WR_RDMA_WRITE, SOUND },
		{ "bad_lkey", IBV_WR_RDMA_WRITE, BAD_LKEY },
		{ "bad_rkey", IBV_WR_RDMA_WRITE, BAD_RKEY },
		{ "bad_read", IBV_WR_RDMA_READ, BAD_RKEY },
		{ "past_the_end", IBV_WR_RDMA_WRITE, PAST_THE_END },
		{},
	};

	for (row = table; row->name && strcmp(row->name, name); row++)
		;
	if (row->name)
		post_send(end, row->opcode, number, row->defect);
	return row->name;
}

static bool wait_for(const char *name)
{
	static const struct {
		const char *name;
		bool (*done)(const struct end *who);
	} * row, table[] = {
		{ "answered", is_answered }, { "sign", has_sign },
		{ "event", has_event },	     { "outcome", has_outcome },
		{ "failure", has_failure },  { "disconnected", is_disconnected },
		{ "pause", is_resumed },     {},
	};

	for (row = table; row->name && strcmp(row->name, name); row++)
		;
	if (row->done == is_resumed)
		report(end, "paused %s", text);
	if (row->name)
		watch_until(end, row->done);
	return row->name;
}

static bool change_connection(const char *name)
{
	if (!strcmp(name, "listen")) {
		start_listening();
	} else if (!strcmp(name, "create")) {
		create_client();
	} else if (!strcmp(name, "request")) {
		request_connection();
	} else if (!strcmp(name, "accept") || !strcmp(name, "reject")) {
		answer_request(*name == 'a');
	} else if (!strcmp(name, "bare")) {
		connect_bare();
	} else if (!strcmp(name, "disconnect")) {
		rdma_disconnect(end->id);
	} else if (!strcmp(name, "destroy")) {
		watch_once();
		destroy_end(end);
	} else {
		return false;
	}
	return true;
}

static bool make_traffic(const char *name)
{
	if (!strcmp(name, "receive")) {
		post_receive(end, number);
	} else if (!strcmp(name, "exchange")) {
		stream(number, 4);
	} else if (!strcmp(name, "stream")) {
		stream(number, -1);
	} else if (!strcmp(name, "flood")) {
		end->never_poll = true;
		while (number--)
			post_send(end, IBV_WR_RDMA_WRITE, 8, SOUND);
	} else {
		return post(name);
	}
	return true;
}

/* The child holds every file until a signal ends it. */
static void fork_holder(void)
{
	pid_t child = fork();

	require(child >= 0, "fork");
	if (!child)
		_exit(pause());
	report(end, "child %d", child);
}

static bool change_process(const char *name)
{
	if (!strcmp(name, "data"))
		settings.data_length = parse_hex(text, settings.data, sizeof(settings.data));
	else if (!strcmp(name, "name"))
		set_name();
	else if (!strcmp(name, "uid"))
		require(!setgroups(0, NULL) && !setgid(number) && !setuid(number), "setuid");
	else if (!strcmp(name, "quiet"))
		quiet = true;
	else if (!strcmp(name, "die"))
		raise(SIGKILL);
	else if (!strcmp(name, "exit"))
		_exit(0);
	else if (!strcmp(name, "fork"))
		fork_holder();
	else
		return false;
	return true;
}

static void run_step(const char *step)
{
	size_t length;
	char name[32];

	end = strncmp(step, "server.", 7) ? &client : &server;
	if (end == &server || !strncmp(step, "client.", 7))
		step += 7;
	length = strcspn(step, "=");
	snprintf(name, sizeof(name), "%.*s", (int)length, step);
	text = step + length + !!step[length];
	number = strtol(text, NULL, 0);
	if (apply_setting(name) || change_process(name))
		return;
	/* Not sooner: the kernel refuses a channel that was opened under another uid. */
	if (!channel)
		channel = rdma_create_event_channel();
	require(channel && !fcntl(channel->fd, F_SETFL, O_NONBLOCK), "opening the event channel");
	errno = EINVAL;
	require(change_connection(name) || make_traffic(name) || wait_for(name), step);
}

/* "repeat=N" runs all the steps after it N times. */
static void run_steps(char **steps)
{
	long count;

	for (; *steps && strncmp(*steps, "repeat=", 7); steps++)
		run_step(*steps);
	for (count = *steps ? strtol(*steps + 7, NULL, 0) : 0; count > 0; count--)
		run_steps(steps + 1);
}

int main(int argc, char **argv)
{
	sigset_t resume;

	sigemptyset(&resume);
	sigaddset(&resume, SIGUSR1);
	sigprocmask(SIG_BLOCK, &resume, NULL);
	setlinebuf(stdout);
	run_steps(argv + 1);
	watch_once();
	destroy_end(&client);
	destroy_end(&server);
	return 0;
}
