/* SPDX-License-Identifier: GPL-2.0 */
/* The loaded module, through debugfs and sysfs. */
#ifndef TOOL_INPUT_LIVE_H
#define TOOL_INPUT_LIVE_H

#include "input/source.h"

#define MODULE_DEBUGFS "/sys/kernel/debug/rdma_qperr"
#define MODULE_SYSFS "/sys/module/rdma_qperr"
#define MODULE_DEVICES "/sys/class/rdma_qperr"
/* What must not depend on a disk: cursors, baselines, probes and dumps on their way. */
#define RUN_DIRECTORY "/run/rdma-qperr"

/* Why the records cannot be read, and the fix; NULL if they can. */
const char *module_problem(void);
void module_read(struct snapshot *snapshot, unsigned int parts);
void module_read_counters(struct text *counters);
/* Returns a descriptor on which poll() gives POLLPRI at each new failure. */
int module_watch(void);
/* Waits for one, for at most @timeout_ms unless that is -1. */
void module_await(int watch, int timeout_ms);

#endif
