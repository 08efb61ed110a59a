/* SPDX-License-Identifier: GPL-2.0 */
/* Where the module and the tool keep their files. */
#ifndef TOOL_BASE_PATHS_H
#define TOOL_BASE_PATHS_H

#define MODULE_DEBUGFS "/sys/kernel/debug/rdma_qperr"
#define MODULE_SYSFS "/sys/module/rdma_qperr"
#define MODULE_DEVICES "/sys/class/rdma_qperr"
/* What must not depend on a disk: cursors, baselines, probes and dumps on their way. */
#define RUN_DIRECTORY "/run/rdma-qperr"

#endif
