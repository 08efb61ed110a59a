/* SPDX-License-Identifier: GPL-2.0 */
/* A dump's path, or the module, goes in. Observations or an error come out. */
#ifndef TOOL_INPUT_SOURCE_H
#define TOOL_INPUT_SOURCE_H

#include "input/snapshot.h"
#include "model/filter.h"
#include "model/observation.h"

/* What one host knew at one time. Its strings are interned. */
struct source {
	const char *host;
	const char *load_id; /* one load of the module has one monotonic clock */
	double taken; /* by the host's wall clock; 0 if unknown */
	struct observations qps; /* the failures, oldest first, and then the others */
	struct text counters;
};

/*
 * Reads @path, or the module if that is NULL, and keeps what @filter accepts. @parts is of enum
 * snapshot_parts. Returns NULL, or what went wrong; then @source stays empty.
 */
const char *source_read(struct source *source, const char *path, const struct filter *filter,
			unsigned int parts);
/* Takes the records and the counters out of @snapshot. */
void source_from_snapshot(struct source *source, struct snapshot *snapshot, unsigned int parts);
void source_free(struct source *source);
#define AUTO_SOURCE __attribute__((cleanup(source_free)))

#endif
