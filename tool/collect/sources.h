/* SPDX-License-Identifier: GPL-2.0 */
/* The host's state, for a dump. */
#ifndef TOOL_COLLECT_SOURCES_H
#define TOOL_COLLECT_SOURCES_H

#include "collect/config.h"
#include "input/archive.h"
#include "input/snapshot.h"

/* What happened this long before a dump's first failure or stall belongs in it. */
#define LEAD_SECONDS 600

/* Adds a member for each source, and a line to @notes for each that gave nothing. */
void gather_sources(struct dump *dump, const struct snapshot *snapshot, const struct config *config,
		    struct text *notes);
/* The monotonic time of its first failure or stall, or else the present. */
double first_trouble(const struct snapshot *snapshot);

#endif
