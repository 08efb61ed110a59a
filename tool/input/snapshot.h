/* SPDX-License-Identifier: GPL-2.0 */
/* The records that one host held at one time, as text: read live, or from a dump. */
#ifndef TOOL_INPUT_SNAPSHOT_H
#define TOOL_INPUT_SNAPSHOT_H

#include "model/record.h"

struct snapshot {
	char *host;
	char *load_id;
	char *taken_at;
	struct records failures;
	struct records others; /* live and closed; read only on request */
	/* A QP in one of these two may be in any other list as well. */
	struct records crashes;
	struct records stalls;
	struct text events; /* of every device */
	struct text counters; /* the module's, as "path: value" lines; read only on request */
	bool from_dump;
};

enum snapshot_parts {
	WITH_OTHERS = 1 << 0,
	WITH_COUNTERS = 1 << 1,
	WITH_TEXT_OF_OTHERS = 1 << 2, /* for source_read(): they keep their records too */
};

/* From @dump, or from the module if that is NULL. Returns NULL, or what went wrong. */
const char *snapshot_load(struct snapshot *snapshot, const char *dump, unsigned int parts);
void snapshot_free(struct snapshot *snapshot);
#define AUTO_SNAPSHOT __attribute__((cleanup(snapshot_free)))

/* Adds what only user space knows to live records, or warns. A dump's have it already. */
void add_live_details(const struct snapshot *snapshot, struct record **records, size_t count);
/* The newest record of that QP number; or of that id, if @device is NULL. May give NULL. */
struct record *newest_record(const struct records *records, const char *device, uint64_t number);

#endif
