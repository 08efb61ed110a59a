/* SPDX-License-Identifier: GPL-2.0 */
/* The collector's memory: its cursor, and the failures of the latest storm. */
#ifndef TOOL_COLLECT_STORM_H
#define TOOL_COLLECT_STORM_H

#include "model/record.h"

struct storm {
	int64_t cursor; /* every failure up to this id is saved, or ignored */
	struct records failures;
};

/* Ids start again at each load of the module, so another load's storm is none. */
void storm_load(struct storm *storm, const char *load_id);
/* Both parts at once, or neither. Returns an errno. */
int storm_save(const struct storm *storm, const char *load_id);
/* From its first failure, so that a repeated pass replaces the same dump. */
char *storm_dump_name(const struct storm *storm, const char *load_id);

#endif
