/* SPDX-License-Identifier: GPL-2.0 */
/* Puts a dump of this host together. */
#ifndef TOOL_COLLECT_BUILD_H
#define TOOL_COLLECT_BUILD_H

#include "input/archive.h"
#include "input/snapshot.h"

/* How much a dump matters, which decides what is deleted first. The manifest calls it "rank". */
enum dump_class {
	DUMP_OF_PROCESSES,
	DUMP_OF_CONNECT_FAILURES,
	DUMP_OF_KERNEL
};

/*
 * @snapshot has all its parts, and its failures have their details. @notes has "missing:"
 * lines for the manifest.
 */
void dump_build(struct dump *dump, struct snapshot *snapshot, double timeout, struct text *notes);
/* The same, from its records alone: no source of this host is read. */
void dump_describe(struct dump *dump, const struct snapshot *snapshot, const char *notes);
/* details_add(), with a note if it did not finish. */
void add_details(const struct snapshot *snapshot, struct record **records, size_t count,
		 double timeout, struct text *notes);

#endif
