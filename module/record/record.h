/* SPDX-License-Identifier: GPL-2.0 */
/* One QP's record: its lock, its references and the changes that hooks make to it. */
#ifndef RDMA_QPERR_RECORD_RECORD_H
#define RDMA_QPERR_RECORD_RECORD_H

#include <linux/refcount.h>
#include <linux/rhashtable-types.h>

#include "base/facts.h"
#include "rules/retention.h"
#include "rules/ring.h"

struct qperr_counter_set;
struct qperr_device;
struct qperr_process;
struct qperr_stack;
struct qperr_ulp;

/*
 * Addresses that identify kernel objects. They are compared and never followed.
 * A QP that only the adapter knows has none, but its CQs have numbers.
 */
struct qperr_keys {
	const void *qp;
	const void *send_cq;
	const void *recv_cq;
	const void *srq;
	u32 send_cq_number;
	u32 recv_cq_number;
};

/* Each inner struct belongs to the file of its name. */
struct qperr_record {
	/* Fixed before the record is published. */
	struct qperr_keys keys;
	struct qperr_device *dev;
	const struct qperr_ulp *ulp; /* NULL for a process, and for a ULP without a row */
	struct qperr_process *process; /* NULL for a ULP, and if memory was short */
	const void *send_ring; /* rxe's; followed only while the QP is pinned */

	refcount_t refs;
	struct rcu_head rcu;

	struct {
		struct rhash_head by_qp;
		u32 index;
	} live;
	struct {
		struct hlist_node link;
		const void *id;
	} cm;
	struct {
		struct list_head link;
		u8 todo;
	} backlog;
	struct {
		struct list_head link;
	} sweep;
	struct {
		const struct task_struct *caller; /* while the driver runs one for this QP */
	} verbs;

	/* Under qperr_worker_mutex. */
	struct {
		bool end_handled;
	} worker;
	struct {
		struct qperr_retained outcome; /* among the failed, the crashed or the closed */
		struct qperr_retained stall;
		u8 list;
	} store;
	struct {
		struct list_head link;
		unsigned long due;
		u16 logged_revision;
	} announce;
	struct {
		struct list_head link;
		u8 use;
	} file;

	raw_spinlock_t lock; /* protects the rest */
	bool ended; /* the QP is gone or was reset: hooks change nothing more */
	bool connected;
	bool close_expected; /* one end has asked the other to disconnect */
	struct {
		u32 seen; /* by type: the events that come once in a QP's life */
		u64 last_wqe; /* when that event came unasked, or 0 */
	} errors;
	struct {
		struct qperr_stack *stack;
		bool stopped; /* the owner may have moved it to ERR by now */
		bool destroying; /* or resetting: the QP's number may be another's */
		bool raced;
	} teardown;
	struct {
		u64 passed_at; /* when it was found well for its teardown, or 0 */
		bool asking;
		bool pinned; /* the asker follows the QP's address, so a destroy must wait */
		bool may_pin;
		bool by_old_read; /* it passed on a read of the counters that others shared */
		bool final; /* it was asked after it had failed */
	} check;
	struct {
		struct qperr_counter_set *set; /* NULL if it feeds none that we read */
		struct list_head link;
		bool waiting; /* its close waits for the next read */
	} counters;
	struct {
		u64 since; /* when this work was first seen waiting, or 0 */
		u32 finished;
		u32 acked_psn;
		u32 highest_psn;
	} stall;
	struct qperr_gid_table *gid_table; /* at a refused move; fixed once the QP has failed */
	struct qperr_facts facts;
	struct qperr_ring ring;
};

struct qperr_record *qperr_record_alloc(struct qperr_device *dev);
void qperr_record_put(struct qperr_record *rec);

static inline struct qperr_record *qperr_record_get(struct qperr_record *rec)
{
	refcount_inc(&rec->refs);
	return rec;
}

static inline bool qperr_record_uses_cq(const struct qperr_record *rec, const struct ib_cq *cq)
{
	return rec->keys.send_cq == cq || rec->keys.recv_cq == cq;
}

/* Evaluates to false, with the lock not held, if the record has ended. */
#define qperr_record_lock(rec, flags)                                       \
	({                                                                  \
		struct qperr_record *__rec = (rec);                         \
		unsigned long *__flags = &(flags);                          \
		bool __open;                                                \
		raw_spin_lock_irqsave(&__rec->lock, *__flags);              \
		__open = !__rec->ended;                                     \
		if (!__open)                                                \
			raw_spin_unlock_irqrestore(&__rec->lock, *__flags); \
		__open;                                                     \
	})

#define qperr_record_unlock(rec, flags) raw_spin_unlock_irqrestore(&(rec)->lock, flags)

void qperr_record_event_at(struct qperr_record *rec, u64 time, enum qperr_event_kind kind, u8 code,
			   s32 value);
u64 qperr_record_event(struct qperr_record *rec, enum qperr_event_kind kind, u8 code, s32 value);
void qperr_record_fail(struct qperr_record *rec, const struct qperr_cause *cause);
/* Even if the cause is a routine one. */
void qperr_record_fail_for_good(struct qperr_record *rec, const struct qperr_cause *cause);
void qperr_record_end_stall(struct qperr_record *rec, u64 time);
void qperr_record_revise(struct qperr_record *rec);
void qperr_record_unverified(struct qperr_record *rec);

/* These take the lock. */
void qperr_record_note(struct qperr_record *rec, enum qperr_note note);
bool qperr_record_has_failed(struct qperr_record *rec);
void qperr_record_copy_facts(struct qperr_record *rec, struct qperr_facts *facts);

#endif
