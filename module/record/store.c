// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/params.h"
#include "base/workqueue.h"
#include "device/device.h"
#include "record/process.h"
#include "record/store.h"

/* Readers take this, so it is never held while a file is removed. */
static DEFINE_MUTEX(store_mutex);
static struct qperr_retention lists[QPERR_STORE_LISTS];
/* The id of the failure that began each holder's latest storm. */
static u64 storms[QPERR_MAX_HOLDERS];

/* Readers count a storm by these numbers, whichever of its records are left. */
static void number_in_storm(struct qperr_record *rec)
{
	const struct qperr_holder *holder = rec->store.outcome.holder;
	u64 *storm = &storms[holder - lists[QPERR_STORE_FAILED].holders];

	if (holder->storm_size == 1)
		*storm = rec->facts.id;
	raw_spin_lock_irq(&rec->lock);
	rec->facts.storm = *storm;
	rec->facts.storm_index = holder->storm_size;
	raw_spin_unlock_irq(&rec->lock);
}

void qperr_store_failed(struct qperr_record *rec)
{
	lockdep_assert_held(&qperr_worker_mutex);
	mutex_lock(&store_mutex);
	/* A failure can be inferred after its QP has gone. */
	if (rec->store.outcome.holder)
		qperr_retention_remove(&lists[rec->store.list], &rec->store.outcome);
	else
		qperr_record_get(rec);
	rec->store.list = QPERR_STORE_FAILED;
	qperr_retention_add(&lists[QPERR_STORE_FAILED], &rec->store.outcome,
			    qperr_holder_of(&rec->facts.owner), qperr_seconds(qperr_now()),
			    qperr_param(storm_gap));
	number_in_storm(rec);
	mutex_unlock(&store_mutex);
}

void qperr_store_stalled(struct qperr_record *rec)
{
	struct qperr_retention *stalled = &lists[QPERR_STORE_STALLED];

	lockdep_assert_held(&qperr_worker_mutex);
	mutex_lock(&store_mutex);
	if (rec->store.stall.holder)
		qperr_retention_remove(stalled, &rec->store.stall);
	else
		qperr_record_get(rec);
	qperr_retention_add(stalled, &rec->store.stall, qperr_holder_of(&rec->facts.owner),
			    qperr_seconds(qperr_now()), qperr_param(storm_gap));
	mutex_unlock(&store_mutex);
}

/* Under store_mutex, so that a reader sees no id before every lower one. */
static bool number_crash(struct qperr_process *process)
{
	static u64 last_crash_id;

	if (!process || process->crash_id)
		return false;
	WRITE_ONCE(process->crash_id, ++last_crash_id);
	return true;
}

bool qperr_store_closed(struct qperr_record *rec)
{
	u32 holder = qperr_holder_of(&rec->facts.owner), now = qperr_seconds(qperr_now());
	struct qperr_retained *entry = &qperr_record_get(rec)->store.outcome;
	bool is_new_crash = false;

	lockdep_assert_held(&qperr_worker_mutex);
	mutex_lock(&store_mutex);
	rec->store.list = QPERR_STORE_CLOSED;
	if (!rec->connected) {
		qperr_retention_add_expendable(&lists[QPERR_STORE_CLOSED], entry, holder, now);
	} else if (rec->facts.teardown.exit_signal) {
		rec->store.list = QPERR_STORE_CRASHED;
		is_new_crash = number_crash(rec->process);
		qperr_retention_add(&lists[QPERR_STORE_CRASHED], entry, holder, now,
				    qperr_param(storm_gap));
	} else {
		qperr_retention_add(&lists[QPERR_STORE_CLOSED], entry, holder, now, 0);
	}
	mutex_unlock(&store_mutex);
	return is_new_crash;
}

static struct qperr_record *record_of(enum qperr_store_list list, struct qperr_retained *entry)
{
	if (list == QPERR_STORE_STALLED)
		return container_of(entry, struct qperr_record, store.stall);
	return container_of(entry, struct qperr_record, store.outcome);
}

/* Returns a record that no longer fits, with the store's reference, or NULL. */
struct qperr_record *qperr_store_evict(unsigned int max_failed, unsigned int max_closed)
{
	static const enum qperr_counter dropped[QPERR_STORE_LISTS] = {
		[QPERR_STORE_FAILED] = QPERR_COUNT_FAILED_DROPPED,
		[QPERR_STORE_CRASHED] = QPERR_COUNT_CRASHED_DROPPED,
		[QPERR_STORE_CLOSED] = QPERR_COUNT_CLOSED_DROPPED,
		[QPERR_STORE_STALLED] = QPERR_COUNT_STALLED_DROPPED,
	};
	struct qperr_record *rec;
	unsigned int list, limit;

	lockdep_assert_held(&qperr_worker_mutex);
	for (list = 0; list < QPERR_STORE_LISTS; list++) {
		limit = list == QPERR_STORE_CLOSED ? max_closed : max_failed;
		if (lists[list].count <= limit)
			continue;
		mutex_lock(&store_mutex);
		rec = record_of(list, qperr_retention_evict(&lists[list], limit,
							    qperr_seconds(qperr_now())));
		qperr_count(rec->dev, dropped[list]);
		mutex_unlock(&store_mutex);
		return rec;
	}
	return NULL;
}

/* @visit must not call back into the store. */
void qperr_store_for_each(enum qperr_store_list list,
			  void (*visit)(struct qperr_record *rec, void *context), void *context)
{
	struct qperr_retained *entry;
	unsigned int i, age;

	mutex_lock(&store_mutex);
	for (i = 0; i < lists[list].holders_used; i++) {
		for (age = 0; age < QPERR_AGES; age++) {
			list_for_each_entry(entry, &lists[list].holders[i].lists[age], link)
				visit(record_of(list, entry), context);
		}
	}
	mutex_unlock(&store_mutex);
}

unsigned int qperr_store_count(enum qperr_store_list list)
{
	return READ_ONCE(lists[list].count);
}
