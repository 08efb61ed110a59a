/* SPDX-License-Identifier: GPL-2.0 */
/* A dump, in place of the live module. Any problem is fatal. */
#ifndef TOOL_INPUT_DUMP_H
#define TOOL_INPUT_DUMP_H

#include "input/archive.h"
#include "input/source.h"

/* As dump_unpack(). */
void dump_open(const char *path, const char *const *wanted, struct dump *dump);
void dump_read(const char *path, struct snapshot *snapshot, unsigned int parts);

#endif
