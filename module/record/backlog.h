/* SPDX-License-Identifier: GPL-2.0 */
/* The hand-over from hooks to the worker, which does all that sleeps. */
#ifndef RDMA_QPERR_RECORD_BACKLOG_H
#define RDMA_QPERR_RECORD_BACKLOG_H

#include <linux/bits.h>
#include <linux/workqueue.h>

struct qperr_record;

enum qperr_todo {
	QPERR_TODO_CREATED = BIT(0),
	QPERR_TODO_FAILED = BIT(1),
	QPERR_TODO_REVISED = BIT(2),
	QPERR_TODO_ENDED = BIT(3),
	QPERR_TODO_CONNECTED = BIT(4),
	QPERR_TODO_STALLED = BIT(5),
};

/* @work is the worker, which takes the records. */
void qperr_backlog_init(struct work_struct *work);
void qperr_backlog_add(struct qperr_record *rec, enum qperr_todo todo);
struct qperr_record *qperr_backlog_take(unsigned int *todo);
void qperr_backlog_done(struct qperr_record *rec, unsigned int todo);
void qperr_backlog_flush(void);
void qperr_backlog_exit(void);
bool qperr_backlog_is_full(u32 holder);
unsigned int qperr_backlog_length(void);
u64 qperr_last_id(void);
u64 qperr_last_stall_id(void);

#endif
