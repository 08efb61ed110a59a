// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/paths.h"
#include "decode/drivers.h"
#include "host/round.h"

#define SILENCE_SECONDS 15
#define LONGEST_SECONDS 300
#define DONE "done: "

static char *read_fact(const struct round *round, const char *file)
{
	return read_value(MODULE_DEVICES "/%s/%s", round->device, file);
}

static int64_t read_count(const struct round *round, const char *file)
{
	AUTO_FREE char *text = read_fact(round, file);
	uint64_t count;

	return parse_number(text, &count) ? (int64_t)count : 0;
}

static int64_t count_answers(const struct round *round)
{
	return read_count(round, "queries") - read_count(round, "queries_failed");
}

static const char *find_blind_spot(const struct round *round)
{
	AUTO_FREE char *driver = read_fact(round, "driver_name");
	AUTO_FREE char *commands = read_fact(round, "commands");
	AUTO_FREE char *verbs = read_fact(round, "verbs");

	if (starts_with(verbs, "failed"))
		return "some QPs have no record";
	if (driver_named(driver)->companion && !equals(commands, "attached"))
		return "no companion follows DEVX QPs";
	return read_count(round, "unrecorded") ? "some QPs may have no record" : NULL;
}

static void start(struct round *round)
{
	AUTO_FREE char *path = format_string(MODULE_DEVICES "/%s/scan", round->device);
	int fd = open(path, O_WRONLY | O_CLOEXEC);

	round->running = fd >= 0 && write(fd, "1", 1) == 1;
	/* An older module has no such file, and asks nothing. */
	if (fd < 0 && errno == ENOENT)
		round->unasked = read_count(round, "live");
	else if (!round->running)
		round->problem = intern_format("cannot write %s: %s", path, strerror(errno));
	if (fd >= 0)
		close(fd);
	round->answers = count_answers(round);
	round->answered_at = monotonic_now();
	round->blind_spot = find_blind_spot(round);
}

/* The file reads "running", and then "done: N asked, N not asked". */
static void follow(struct round *round, double began)
{
	int64_t answers = count_answers(round);
	AUTO_FREE char *state = read_fact(round, "scan");
	double now = monotonic_now();
	char *rest;

	if (answers > round->answers) {
		round->answers = answers;
		round->answered_at = now;
	}
	if (starts_with(state, DONE)) {
		round->asked = strtoul(state + strlen(DONE), &rest, 10);
		round->unasked = strtoul(rest + strcspn(rest, "0123456789"), NULL, 10);
	} else if (!state) {
		round->problem = "the device has gone";
	} else if (now > round->answered_at + SILENCE_SECONDS) {
		round->problem = intern_format("the adapter has not answered for %d s",
					       SILENCE_SECONDS);
	} else if (now > began + LONGEST_SECONDS) {
		round->problem = intern_format("the adapter is too slow to finish in %d s",
					       LONGEST_SECONDS);
	} else {
		return;
	}
	round->running = false;
}

struct round *make_rounds(const char *pattern, size_t *count)
{
	double began = monotonic_now();
	struct round *rounds = NULL;
	AUTO_GLOB glob_t devices;
	const char *device;
	size_t i;

	find_paths(&devices, MODULE_DEVICES "/*");
	for (*count = 0, i = 0; i < devices.gl_pathc; i++) {
		device = last_component(devices.gl_pathv[i]);
		if (pattern && !equals(pattern, device) && fnmatch(pattern, device, 0))
			continue;
		rounds = grow(rounds, *count, sizeof(*rounds));
		rounds[*count].device = intern(device);
		start(&rounds[(*count)++]);
	}
	for (i = 0; i < *count; i++) {
		while (rounds[i].running) {
			poll(NULL, 0, 20);
			follow(&rounds[i], began);
		}
	}
	return rounds;
}
