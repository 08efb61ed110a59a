/* SPDX-License-Identifier: GPL-2.0 */
/* Joins what many snapshots say, so that each load of the module and each QP is there once. */
#ifndef TOOL_INPUT_LOADS_H
#define TOOL_INPUT_LOADS_H

#include "input/source.h"

/* Zeroed, it is empty. */
struct loads {
	struct map by_id; /* of struct load */
	struct map devices;
};

/* Takes the records and the counters out of @snapshot. */
void loads_add(struct loads *loads, struct snapshot *snapshot, unsigned int parts);
/* Moves them into @sources, and frees all but the devices. */
void loads_finish(struct loads *loads, struct sources *sources);

#endif
