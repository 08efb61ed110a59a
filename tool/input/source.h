/* SPDX-License-Identifier: GPL-2.0 */
/* What the recorder held on one host at one time: read live, or from a dump. */
#ifndef TOOL_INPUT_SOURCE_H
#define TOOL_INPUT_SOURCE_H

#include "model/record.h"

struct snapshot {
	char *host;
	char *load_id;
	char *taken_at;
	struct records failures;
	struct records others; /* live and closed; read only on request */
	struct text events; /* of every device */
	struct text counters; /* the module's, as "path: value" lines; read only on request */
	bool from_dump;
};

enum snapshot_parts {
	WITH_OTHERS = 1 << 0,
	WITH_COUNTERS = 1 << 1,
};

/* From @dump, or from the module if that is NULL. Any problem is fatal. */
void snapshot_load(struct snapshot *snapshot, const char *dump, unsigned int parts);
void snapshot_free(struct snapshot *snapshot);
#define AUTO_SNAPSHOT __attribute__((cleanup(snapshot_free)))

/* "ID", or "DEV/QPN" for that number's newest failure, or else its newest record. */
struct record *snapshot_find(struct snapshot *snapshot, const char *dump, const char *name);

#endif
