/* SPDX-License-Identifier: GPL-2.0 */
/* Which troubles share a cause. */
#ifndef TOOL_DIAGNOSE_GROUP_H
#define TOOL_DIAGNOSE_GROUP_H

#include "diagnose/fleet.h"

enum incident_kind {
	KIND_FAILURE,
	KIND_STALL, /* or an owner that is stopped or stuck */
	KIND_CRASH,
	KIND_REFUSAL,
};

struct incident {
	const struct end **members; /* in the order of time */
	size_t count;
	const struct end *distinctive; /* the member whose verdict says most */
	const char
		*shares; /* "port", "peer", "cq", "owner", "job" or "connection"; NULL for one QP */
	enum incident_kind kind;
};

/* Oldest first. */
struct incidents {
	struct incident *items;
	size_t count;
};

/* On the timeline: when it failed, stalled or died, or was seen frozen. */
double trouble_began(const struct fleet *fleet, const struct end *end);

struct incidents find_incidents(const struct fleet *fleet);
void incidents_free(struct incidents *incidents);
#define AUTO_INCIDENTS __attribute__((cleanup(incidents_free)))

#endif
