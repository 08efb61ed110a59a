/* SPDX-License-Identifier: GPL-2.0 */
/* Puts a dump of this host together. */
#ifndef TOOL_COLLECT_BUILD_H
#define TOOL_COLLECT_BUILD_H

#include "collect/config.h"
#include "collect/manifest.h"

/*
 * Makes the members that follow from the records; no source of this host is read. @failed counts
 * the failures, with those that the module could not keep. @notes has lines for the manifest.
 */
void dump_describe(struct dump *dump, const struct snapshot *snapshot, uint64_t failed,
		   const char *notes);
/* Adds summary.txt, from the records that @dump has. */
void write_summary(struct dump *dump, const struct snapshot *snapshot);
/* Adds "crashes", "others", "events" and "counters". */
void write_surroundings(struct dump *dump, const struct snapshot *snapshot);
/* dump_describe(), and then the host's sources as they are now. */
void dump_build(struct dump *dump, const struct snapshot *snapshot, uint64_t failed,
		const struct config *config, const char *notes);
/* Cuts the others and the crashes down to what a dump takes, and adds their details. */
void prepare_others(struct snapshot *snapshot, double timeout, struct text *notes);
/* details_add(), with a note if it did not finish. */
void add_details(const struct snapshot *snapshot, const struct records *records, double timeout,
		 struct text *notes);

#endif
