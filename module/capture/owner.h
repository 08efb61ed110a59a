/* SPDX-License-Identifier: GPL-2.0 */
/* Copies who a QP or a connection belongs to. */
#ifndef RDMA_QPERR_CAPTURE_OWNER_H
#define RDMA_QPERR_CAPTURE_OWNER_H

#include "record/record.h"

/* In any context. */
void qperr_owner_from_task(struct qperr_owner *owner, struct task_struct *task);
void qperr_owner_from_function(struct qperr_owner *owner, const void *function);

/* Of a task that is exiting; 0 if no signal ended it. */
static inline u8 qperr_exit_signal(const struct task_struct *task)
{
	return task->exit_code & 0x7f;
}

/* For a record that is not published yet. */
void qperr_record_own_by_task(struct qperr_record *rec, struct task_struct *task);
void qperr_record_own_by_module(struct qperr_record *rec, const char *module);
void qperr_record_inherit_owner(struct qperr_record *rec, const struct qperr_record *from);

#endif
