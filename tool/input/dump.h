/* SPDX-License-Identifier: GPL-2.0 */
/* A dump, in place of the live module. */
#ifndef TOOL_INPUT_DUMP_H
#define TOOL_INPUT_DUMP_H

#include "input/snapshot.h"

/* Returns NULL, or what is wrong with the file. */
const char *dump_read(const char *path, struct snapshot *snapshot, unsigned int parts);

#endif
