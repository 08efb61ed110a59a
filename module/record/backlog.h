/* SPDX-License-Identifier: GPL-2.0 */
/* The hand-over from hooks to the worker, which does all that sleeps. */
#ifndef RDMA_QPERR_RECORD_BACKLOG_H
#define RDMA_QPERR_RECORD_BACKLOG_H

#include <linux/bits.h>
#include <linux/mutex.h>

struct qperr_record;

enum qperr_todo {
	QPERR_TODO_CREATED = BIT(0),
	QPERR_TODO_FAILED = BIT(1),
	QPERR_TODO_REVISED = BIT(2),
	QPERR_TODO_ENDED = BIT(3),
};

/* Held by whoever changes files, folds or announcements. No hook and no reader takes it. */
extern struct mutex qperr_worker_mutex;

void qperr_backlog_add(struct qperr_record *rec, enum qperr_todo todo);
void qperr_backlog_limits_changed(void);
void qperr_backlog_flush(void);
void qperr_backlog_exit(void);
bool qperr_backlog_is_swamped(void);
unsigned int qperr_backlog_length(void);
u64 qperr_last_id(void);

#endif
