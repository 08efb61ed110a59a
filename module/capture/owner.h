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

/* These need the record's lock, and do nothing for a task that is not of the owner's process. */
bool qperr_owner_died(struct qperr_record *rec, const struct task_struct *task, u8 exit_signal);
/* The caller holds @task, which may be running, or long gone. */
void qperr_owner_check_exit(struct qperr_record *rec, const struct task_struct *task);

/* For a record that is not published yet. */
void qperr_record_own_by_task(struct qperr_record *rec, struct task_struct *task);
void qperr_record_own_by_module(struct qperr_record *rec, const char *module);
void qperr_record_inherit_owner(struct qperr_record *rec, const struct qperr_record *from);

#endif
