/* SPDX-License-Identifier: GPL-2.0 */
/* The loaded module, through debugfs and sysfs. */
#ifndef TOOL_INPUT_LIVE_H
#define TOOL_INPUT_LIVE_H

#include "base/paths.h"
#include "input/snapshot.h"

/* Why the records cannot be read, and the fix; NULL if they can. */
const char *module_problem(void);
/* Returns NULL, or what went wrong. */
const char *module_read(struct snapshot *snapshot, unsigned int parts);
const char *module_read_others(struct snapshot *snapshot);
void module_read_counters(struct text *counters);
/* Returns a descriptor on which poll() gives POLLPRI at each new failure, or -1. */
int module_watch(void);
/* Waits for one, for at most @timeout_ms unless that is -1. False if the module has gone. */
bool module_await(int watch, int timeout_ms);

#endif
