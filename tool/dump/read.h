/* SPDX-License-Identifier: GPL-2.0 */
/* A dump, in place of the live module. Any problem is fatal. */
#ifndef TOOL_DUMP_READ_H
#define TOOL_DUMP_READ_H

#include "dump/archive.h"
#include "record/snapshot.h"

/* As dump_unpack(). */
void dump_open(const char *path, const char *const *wanted, struct dump *dump);
void dump_read(const char *path, struct snapshot *snapshot, unsigned int parts);

#endif
