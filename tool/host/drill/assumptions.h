/* SPDX-License-Identifier: GPL-2.0 */
/* What the module assumes of an mlx5 adapter, tried on QPs of our own. */
#ifndef TOOL_HOST_DRILL_ASSUMPTIONS_H
#define TOOL_HOST_DRILL_ASSUMPTIONS_H

#include <stdbool.h>

enum assumption {
	ASSUME_CLEAN_CLOSE,
	ASSUME_REQUESTER_SYNDROME,
	ASSUME_RESPONDER_SYNDROME,
	ASSUME_KEY_COUNTER,
	ASSUME_RETRY_SYNDROME,
	ASSUME_RETRY_COUNTER,
	ASSUME_FOUND_RUNNING,
	ASSUME_LAST_WQE,
	ASSUME_DEVX_RECORD,
	ASSUME_DEVX_QUERY,
	ASSUME_IDLE_FIELDS,
	ASSUME_STALL_FIELDS,
	ASSUME_STALL_FOUND,
	ASSUME_IDLE_NO_STALL,
	ASSUME_QUERY_TIME,
	ASSUMPTIONS
};

enum result {
	NOT_CHECKED,
	HELD,
	NOT_HELD
};

struct finding {
	const char *name;
	const char *expected;
	bool costs_only_time; /* if it does not hold, the records are still right */
	enum result result;
	const char *seen; /* or why it was not checked */
};

/* The strings last until the program ends, and none tells which host this is. */
struct findings {
	const char *adapter;
	const char *versions;
	struct finding of[ASSUMPTIONS];
};

void try_assumptions(const char *device, struct findings *findings);

#endif
