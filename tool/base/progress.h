/* SPDX-License-Identifier: GPL-2.0 */
/* One line on standard error, if that is a terminal, while a long read goes on. */
#ifndef TOOL_BASE_PROGRESS_H
#define TOOL_BASE_PROGRESS_H

#include <stdint.h>

/* Cheap enough to call for each item. It shows nothing in the first half second. */
void progress_show(uint64_t count, const char *things);
void progress_clear(void);

#endif
