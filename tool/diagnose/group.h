/* SPDX-License-Identifier: GPL-2.0 */
/* Which failures share a cause. */
#ifndef TOOL_DIAGNOSE_GROUP_H
#define TOOL_DIAGNOSE_GROUP_H

#include "diagnose/fleet.h"

struct grouping {
	size_t leader; /* the index of its incident's earliest failure */
	const char *shares; /* for a leader: "port", "peer", "cq", "owner" or "connection" */
};

/* @failures are in the order of time. Returns an entry for each; the caller frees them. */
struct grouping *group_failures(const struct fleet *fleet, struct end **failures, size_t count);

#endif
