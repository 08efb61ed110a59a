// SPDX-License-Identifier: GPL-2.0
#include <poll.h>
#include <string.h>

#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "host/drill/error_counters.h"

/* The module reads them as often. */
#define SETTLE_MS 1000

/* Those of module/mlx5/query.c that sysfs can show. Flushes are taken to be errors too. */
static const struct {
	const char *name;
	int weight;
} counters[ERROR_COUNTERS] = {
	{ "req_cqe_error", 1 },
	{ "req_cqe_flush_error", -1 },
	{ "req_transport_retries_exceeded", 1 },
	{ "req_rnr_retries_exceeded", 1 },
	{ "req_remote_access_errors", 1 },
	{ "req_remote_invalid_request", 1 },
	{ "resp_cqe_error", 1 },
	{ "resp_cqe_flush_error", -1 },
	{ "resp_remote_access_errors", 1 },
	{ "resp_local_length_error", 1 },
};

static bool read_counter(const struct trial *trial, const char *name, uint64_t *value)
{
	AUTO_FREE char *text = read_value("/sys/class/infiniband/%s/ports/%u/hw_counters/%s",
					  trial->device, trial->loop.path.port_num, name);

	*value = 0;
	return parse_number(text, value);
}

struct error_counters read_error_counters(struct trial *trial)
{
	struct error_counters now;
	uint64_t value;
	size_t i;

	/* The kernel repeats its last reading for this many milliseconds. */
	if (read_counter(trial, "lifespan", &value))
		poll(NULL, 0, (int)value + 20);
	for (i = 0; i < ERROR_COUNTERS; i++) {
		/* Older kernels lack some, but none lacks the first. */
		if (!read_counter(trial, counters[i].name, &value) && !i)
			trial->counter_problem = "the port shows no error counters";
		now.values[i] = value;
	}
	return now;
}

struct counter_change change_since(struct trial *trial, const struct error_counters *before)
{
	uint32_t rise, requester = 0, responder = 0;
	AUTO_TEXT struct text words = {};
	struct error_counters now;
	bool named = false;
	size_t i;

	poll(NULL, 0, SETTLE_MS);
	now = read_error_counters(trial);
	for (i = 0; i < ERROR_COUNTERS; i++) {
		rise = now.values[i] - before->values[i];
		if (rise)
			text_join(&words, ", ", "%s +%u", counters[i].name, rise);
		named |= rise && !strstr(counters[i].name, "_cqe_");
		if (starts_with(counters[i].name, "req_"))
			requester += rise * counters[i].weight;
		else
			responder += rise * counters[i].weight;
	}
	return (struct counter_change){ requester, responder, named,
					intern(words.data ?: "no change") };
}
