/* SPDX-License-Identifier: GPL-2.0 */
/* Joins a dump and a later one of the same storm, so that nothing in the first is lost. */
#ifndef TOOL_COLLECT_GROW_H
#define TOOL_COLLECT_GROW_H

#include "input/archive.h"

/* In the manifest of an addition that has only changes, and so is of no use by itself. */
#define ONLY_CHANGES "only_changes"

/*
 * Fills @grown. Joining the same @addition again changes nothing. Returns NULL, or what is wrong
 * with the records.
 */
const char *dump_grow(struct dump *grown, const struct dump *old, const struct dump *addition);

#endif
