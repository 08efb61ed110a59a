/* SPDX-License-Identifier: GPL-2.0 */
/* The QPs of one or more hosts, with the two ends of each connection paired. */
#ifndef TOOL_DIAGNOSE_FLEET_H
#define TOOL_DIAGNOSE_FLEET_H

#include "base/map.h"
#include "diagnose/diagnosis.h"
#include "input/source.h"

struct host {
	const char *name;
	/* Added to its monotonic times, this gives the fleet's one timeline. */
	double to_timeline;
	double to_own_wall; /* likewise, its own wall clock */
	size_t clock; /* the same for all hosts that handshakes relate */
	double clock_error; /* the most by which it can be off from the first of those */
	bool has_time;
	bool aligned; /* by handshakes, with other hosts */
};

struct end {
	struct observation qp;
	struct end *peer;
	struct diagnosis diagnosis; /* if it failed */
	size_t host;
	bool is_superseded; /* another record of this QP knows more */
};

struct fleet {
	struct host *hosts;
	struct end *ends;
	size_t host_count;
	size_t end_count;
	struct map load_ids; /* an entry's index is its host's */
};

/* Takes the source's observations. */
void fleet_add(struct fleet *fleet, struct source *source);
void fleet_add_all(struct fleet *fleet, struct sources *sources);
/* After the last source. Unless @use_peers, a verdict rests on its own end alone. */
void fleet_connect(struct fleet *fleet, bool use_peers);
void fleet_free(struct fleet *fleet);
#define AUTO_FLEET __attribute__((cleanup(fleet_free)))

/* Seconds since 1970, by the middle one of the related hosts' clocks. */
double time_on_timeline(const struct fleet *fleet, const struct end *end);
/* The failed ends, in that order. The caller frees the array. */
struct end **fleet_failures(const struct fleet *fleet, size_t *count);

/* align.c */
void align_clocks(struct fleet *fleet);
/* pair.c */
void pair_ends(struct fleet *fleet);

#endif
