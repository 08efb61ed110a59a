/* SPDX-License-Identifier: GPL-2.0 */
/* The port's error counters, as the companion reads them. */
#ifndef TOOL_HOST_DRILL_ERROR_COUNTERS_H
#define TOOL_HOST_DRILL_ERROR_COUNTERS_H

#include "host/drill/trial.h"

#define ERROR_COUNTERS 10

struct error_counters {
	uint32_t values[ERROR_COUNTERS];
};

struct counter_change {
	bool requester_failed; /* or so the module would think */
	bool responder_failed;
	bool names_failure; /* one rose that counts a kind of failure, and not just completions */
	const char *words;
};

/* Both set trial->counter_problem if they cannot be read. The second lets a second pass first. */
struct error_counters read_error_counters(struct trial *trial);
struct counter_change change_since(struct trial *trial, const struct error_counters *before);

#endif
