/* SPDX-License-Identifier: GPL-2.0 */
/* Which failures share a cause. */
#ifndef TOOL_DIAGNOSE_GROUP_H
#define TOOL_DIAGNOSE_GROUP_H

#include "diagnose/fleet.h"

struct incident {
	const struct end **members; /* in the order of time */
	size_t count;
	const struct end *distinctive; /* the member whose verdict says most */
	const char *shares; /* "port", "peer", "cq", "owner" or "connection"; NULL for one QP */
};

/* Oldest first. */
struct incidents {
	struct incident *items;
	size_t count;
};

struct incidents find_incidents(const struct fleet *fleet);
void incidents_free(struct incidents *incidents);
#define AUTO_INCIDENTS __attribute__((cleanup(incidents_free)))

#endif
