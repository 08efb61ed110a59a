/* SPDX-License-Identifier: GPL-2.0 */
/* One QP's record: its lock, its references and the changes that hooks make to it. */
#ifndef RDMA_QPERR_RECORD_RECORD_H
#define RDMA_QPERR_RECORD_RECORD_H

#include <linux/refcount.h>
#include <linux/rhashtable-types.h>

#include "base/facts.h"
#include "rules/ring.h"

struct qperr_device;
struct qperr_stack;
struct qperr_ulp;

enum qperr_syndrome_state {
	QPERR_SYNDROME_UNASKED,
	QPERR_SYNDROME_ASKING,
	QPERR_SYNDROME_DONE
};

/* Addresses that identify kernel objects. They are compared and never followed. */
struct qperr_keys {
	const void *qp;
	const void *send_cq;
	const void *recv_cq;
	const void *srq;
};

struct qperr_record {
	/* Fixed before the record is published. */
	struct rhash_head by_qp;
	struct qperr_keys keys;
	struct qperr_device *dev;
	const struct qperr_ulp *ulp; /* NULL for a process, and for a ULP without a row */
	const char *cgroup;
	u32 live_index;
	bool untracked; /* only the adapter knows this QP, so no hook will end its record */

	refcount_t refs;
	struct rcu_head rcu;

	/* Under the lock of the one file that uses each. */
	struct hlist_node binding_link;
	const void *cm_id;
	struct list_head backlog_link;
	struct list_head store_link;
	struct list_head announce_link;
	struct list_head file_link;
	struct llist_node syndrome_link;
	unsigned long announce_at;
	u8 todo;
	u8 file_use;
	bool stored;
	bool end_handled;
	u16 logged_revision;

	raw_spinlock_t lock; /* protects the rest */
	bool ended; /* the QP is gone or was reset: hooks change nothing more */
	bool expiring; /* the QP is being destroyed or reset: its number may be another's */
	bool connected;
	bool close_expected; /* the owner asked its peer to disconnect */
	bool teardown_raced;
	u8 syndrome_state;
	struct qperr_stack *stack;
	struct qperr_facts facts;
	struct qperr_ring ring;
	struct qperr_event events[];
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

/* With the lock held. */
void qperr_record_event_at(struct qperr_record *rec, u64 time, enum qperr_event_kind kind, u8 code,
			   s32 value);
u64 qperr_record_event(struct qperr_record *rec, enum qperr_event_kind kind, u8 code, s32 value);
void qperr_record_fail(struct qperr_record *rec, const struct qperr_cause *cause);
void qperr_record_revise(struct qperr_record *rec);

/* These take the lock. */
void qperr_record_note(struct qperr_record *rec, enum qperr_note note);
bool qperr_record_has_failed(struct qperr_record *rec);
void qperr_record_copy_facts(struct qperr_record *rec, struct qperr_facts *facts);

#endif
