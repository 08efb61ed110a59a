// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "base/clock.h"
#include "base/losses.h"
#include "base/params.h"
#include "device/device.h"
#include "record/backlog.h"
#include "record/process.h"
#include "record/record.h"
#include "record/routine.h"
#include "record/stack.h"

/* A record takes a 1 KiB slab object, and its ring another. Lock debugging adds to it. */
static_assert(sizeof(struct qperr_record) - sizeof(raw_spinlock_t) <=
	      1024 - sizeof(arch_spinlock_t));

struct qperr_record *qperr_record_alloc(struct qperr_device *dev)
{
	unsigned int ring_size = qperr_param(ring_size);
	struct qperr_event *events = kcalloc(ring_size, sizeof(*events), QPERR_GFP);
	struct qperr_record *rec = events ? kzalloc(sizeof(*rec), QPERR_GFP) : NULL;

	if (!rec) {
		kfree(events);
		return NULL;
	}
	rec->dev = qperr_device_get(dev);
	refcount_set(&rec->refs, 1);
	raw_spin_lock_init(&rec->lock);
	INIT_LIST_HEAD(&rec->backlog.link);
	INIT_LIST_HEAD(&rec->announce.link);
	INIT_LIST_HEAD(&rec->file.link);
	INIT_LIST_HEAD(&rec->sweep.link);
	INIT_LIST_HEAD(&rec->counters.link);
	qperr_ring_init(&rec->ring, events, ring_size);
	rec->facts.created = qperr_now();
	rec->facts.wall_offset = qperr_wall_offset();
	rec->facts.teardown.queried_state = QPERR_STATE_UNKNOWN;
	return rec;
}

static void free_record(struct rcu_head *rcu)
{
	struct qperr_record *rec = container_of(rcu, struct qperr_record, rcu);

	qperr_stack_put(rec->teardown.stack);
	qperr_device_put(rec->dev);
	qperr_process_put(rec->process);
	kfree(rec->gid_table);
	kfree(rec->ring.events);
	kfree(rec);
}

void qperr_record_put(struct qperr_record *rec)
{
	if (rec && refcount_dec_and_test(&rec->refs))
		call_rcu(&rec->rcu, free_record);
}

void qperr_record_event_at(struct qperr_record *rec, u64 time, enum qperr_event_kind kind, u8 code,
			   s32 value)
{
	struct qperr_event event = { .time = time, .value = value, .kind = kind, .code = code };

	lockdep_assert_held(&rec->lock);
	qperr_ring_add(&rec->ring, &event);
}

/* Returns the event's time. */
u64 qperr_record_event(struct qperr_record *rec, enum qperr_event_kind kind, u8 code, s32 value)
{
	u64 now = qperr_now();

	qperr_record_event_at(rec, now, kind, code, value);
	return now;
}

void qperr_record_end_stall(struct qperr_record *rec, u64 time)
{
	struct qperr_stall *stall = &rec->facts.stall;

	lockdep_assert_held(&rec->lock);
	rec->stall.since = 0;
	if (!stall->id || stall->ended)
		return;
	stall->ended = max(time, stall->began);
	qperr_record_event_at(rec, stall->ended, QPERR_EV_STALL, true, 0);
}

/* A failed record has learnt something that is worth announcing again. */
void qperr_record_revise(struct qperr_record *rec)
{
	lockdep_assert_held(&rec->lock);
	rec->facts.revision++;
	qperr_backlog_add(rec, QPERR_TODO_REVISED);
}

void qperr_record_fail_for_good(struct qperr_record *rec, const struct qperr_cause *cause)
{
	lockdep_assert_held(&rec->lock);
	if (!qperr_cause_offer(&rec->facts.cause, cause))
		return;
	if (rec->facts.id) {
		qperr_record_revise(rec);
		return;
	}
	if (!qperr_has_note(&rec->facts, QPERR_NOTE_INFERRED))
		WRITE_ONCE(rec->dev->error_counters.last_failure, qperr_now());
	qperr_record_end_stall(rec, cause->time);
	rec->facts.revision = 1;
	rec->facts.wall_offset = qperr_wall_offset();
	qperr_count(rec->dev, QPERR_COUNT_FAILED);
	qperr_backlog_add(rec, QPERR_TODO_FAILED);
}

void qperr_record_fail(struct qperr_record *rec, const struct qperr_cause *cause)
{
	lockdep_assert_held(&rec->lock);
	if (rec->facts.id || (!rec->facts.routine && !qperr_routine_absorbs(rec, cause))) {
		qperr_record_fail_for_good(rec, cause);
	} else if (!rec->facts.routine) {
		rec->facts.routine = true;
		/* No query is owed, and the adapter's counters rose for this QP and no other. */
		WRITE_ONCE(rec->check.final, true);
		WRITE_ONCE(rec->dev->error_counters.last_failure, qperr_now());
	}
}

/* Nothing could say whether the QP had failed. */
void qperr_record_unverified(struct qperr_record *rec)
{
	lockdep_assert_held(&rec->lock);
	rec->facts.unverified = true;
	qperr_count(rec->dev, QPERR_COUNT_UNVERIFIED);
}

void qperr_record_note(struct qperr_record *rec, enum qperr_note note)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&rec->lock, flags);
	rec->facts.notes |= BIT(note);
	raw_spin_unlock_irqrestore(&rec->lock, flags);
}

bool qperr_record_has_failed(struct qperr_record *rec)
{
	return READ_ONCE(rec->facts.cause.kind) != QPERR_CAUSE_NONE;
}

void qperr_record_copy_facts(struct qperr_record *rec, struct qperr_facts *facts)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&rec->lock, flags);
	*facts = rec->facts;
	raw_spin_unlock_irqrestore(&rec->lock, flags);
}
