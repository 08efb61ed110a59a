/* SPDX-License-Identifier: GPL-2.0 */
/* Which dumps are deleted when there are too many: see codes/share.h. */
#ifndef TOOL_COLLECT_ROTATION_H
#define TOOL_COLLECT_ROTATION_H

#include "input/archive.h"

#define DUMP_NAMES "qperr-*.tar.gz"

struct dump_limits {
	uint64_t count;
	uint64_t bytes;
};

/* The dump named @newest stays. Returns how many went. */
size_t delete_surplus(const char *directory, const char *newest, struct dump_limits limits);
/*
 * For a full disk, on which @dump is to be written as @name, in @bytes. Deletes nothing, and
 * returns false, unless that makes enough room.
 */
bool make_room(const char *directory, const char *name, const struct dump *dump, uint64_t bytes,
	       struct dump_limits limits);

#endif
