/* SPDX-License-Identifier: GPL-2.0 */
/* A process's job and rank, from the few variables in which launchers pass them. */
#ifndef RDMA_QPERR_CAPTURE_LAUNCH_H
#define RDMA_QPERR_CAPTURE_LAUNCH_H

#include "record/process.h"

/* Once for each process. Returns false if memory was short, or some of it was not resident. */
bool qperr_launch_capture(struct qperr_process *process, struct task_struct *task);

#endif
