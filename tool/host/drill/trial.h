/* SPDX-License-Identifier: GPL-2.0 */
/* What the trials of the assumptions share. */
#ifndef TOOL_HOST_DRILL_TRIAL_H
#define TOOL_HOST_DRILL_TRIAL_H

#include "host/drill/assumptions.h"
#include "host/drill/loopback.h"
#include "model/record.h"

struct trial {
	const char *device;
	struct findings *findings;
	struct loopback loop; /* open, and with no QP, at the start of each trial */
	const char *counter_problem; /* why the port's counters can show nothing */
	struct records records; /* all that were read */
};

PRINTF(4)
void conclude(struct trial *trial, enum assumption assumption, bool held, const char *seen, ...);
void leave_unchecked(struct trial *trial, enum assumption assumption, const char *reason);

/*
 * The record of our QP that was made after @since, once it has @key or else after @patience
 * seconds. It lasts as long as @trial, and is NULL if there is none.
 */
const struct record *await_record(struct trial *trial, uint32_t qpn, double since, enum key key,
				  double patience);

/* Each returns NULL, or why it could not go on. */
const char *try_clean_close(struct trial *trial);
const char *try_wrong_key(struct trial *trial);
const char *try_silent_peer(struct trial *trial);
const char *try_shared_queue(struct trial *trial);
const char *try_devx(struct trial *trial);
const char *try_stall(struct trial *trial);
const char *try_query_time(struct trial *trial);

#endif
