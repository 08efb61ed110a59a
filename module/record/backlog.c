// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

#include "capture/syndrome.h"
#include "device/device.h"
#include "main.h"
#include "output/announce.h"
#include "output/qp_files.h"
#include "record/backlog.h"
#include "record/fold.h"
#include "record/record.h"
#include "record/store.h"

/* Records of QPs that are already gone, past which processes' new QPs go unrecorded. */
#define MAX_ENDED_IN_BACKLOG 16384
/* Healthy QPs can wait for their files, and then many share one wake-up of the worker. */
#define ROUTINE_DELAY (HZ / 50)

DEFINE_MUTEX(qperr_worker_mutex); /* see backlog.h */

static DEFINE_RAW_SPINLOCK(backlog_lock);
static LIST_HEAD(backlog);
static unsigned int length;
static unsigned int ended;
static atomic64_t last_id;

static void drop_excess(void)
{
	struct qperr_record *rec;

	while ((rec = qperr_store_evict())) {
		qperr_qp_file_update(rec);
		qperr_record_put(rec);
		cond_resched();
	}
}

static void admit_failure(struct qperr_record *rec)
{
	if (qperr_fold(rec)) {
		qperr_count(rec->dev, QPERR_COUNT_FAILED_FOLDED);
		qperr_announce_skip(rec);
		return;
	}
	qperr_store_failed(rec);
	qperr_syndrome_request(rec);
	qperr_announce(rec);
}

static void process(struct qperr_record *rec, unsigned int todo)
{
	if (todo & QPERR_TODO_FAILED)
		admit_failure(rec);
	else if (todo & QPERR_TODO_REVISED && !rec->facts.folded_into)
		qperr_announce(rec);

	if (todo & QPERR_TODO_ENDED) {
		rec->end_handled = true;
		if (!qperr_record_has_failed(rec)) {
			qperr_count(rec->dev, QPERR_COUNT_CLOSED);
			qperr_store_closed(rec);
		}
	}
	qperr_qp_file_update(rec);
}

static struct qperr_record *take_next(unsigned int *todo)
{
	struct qperr_record *rec;

	raw_spin_lock_irq(&backlog_lock);
	rec = list_first_entry(&backlog, struct qperr_record, backlog_link);
	list_del_init(&rec->backlog_link);
	*todo = rec->todo;
	rec->todo = 0;
	raw_spin_unlock_irq(&backlog_lock);
	return rec;
}

static void finish(unsigned int todo)
{
	raw_spin_lock_irq(&backlog_lock);
	WRITE_ONCE(length, length - 1);
	if (todo & QPERR_TODO_ENDED)
		WRITE_ONCE(ended, ended - 1);
	raw_spin_unlock_irq(&backlog_lock);
}

/* Later arrivals queue another run, so a flush is not held up by a storm that goes on. */
static void run_backlog(struct work_struct *work)
{
	unsigned int left, todo;

	raw_spin_lock_irq(&backlog_lock);
	left = length;
	raw_spin_unlock_irq(&backlog_lock);

	mutex_lock(&qperr_worker_mutex);
	drop_excess();
	mutex_unlock(&qperr_worker_mutex);
	while (left--) {
		struct qperr_record *rec = take_next(&todo);

		mutex_lock(&qperr_worker_mutex);
		process(rec, todo);
		drop_excess();
		mutex_unlock(&qperr_worker_mutex);
		qperr_record_put(rec);
		finish(todo);
		cond_resched();
	}
}

static DECLARE_WORK(backlog_work, run_backlog);

static void start_backlog(struct work_struct *work)
{
	queue_work(qperr_wq, &backlog_work);
}

static DECLARE_DELAYED_WORK(routine_work, start_backlog);

/*
 * With rec->lock held. A failure takes its id and its place in the list in one
 * step, so that no reader sees an id before every lower one.
 */
void qperr_backlog_add(struct qperr_record *rec, enum qperr_todo todo)
{
	raw_spin_lock(&backlog_lock);
	if (!rec->todo) {
		list_add_tail(&qperr_record_get(rec)->backlog_link, &backlog);
		WRITE_ONCE(length, length + 1);
	}
	rec->todo |= todo;
	if (todo == QPERR_TODO_FAILED) {
		rec->facts.id = atomic64_inc_return(&last_id);
		list_move_tail(&rec->backlog_link, &backlog);
	} else if (todo == QPERR_TODO_ENDED) {
		WRITE_ONCE(ended, ended + 1);
	}
	raw_spin_unlock(&backlog_lock);
	if (todo & (QPERR_TODO_FAILED | QPERR_TODO_REVISED))
		queue_work(qperr_wq, &backlog_work);
	else
		queue_delayed_work(qperr_wq, &routine_work, ROUTINE_DELAY);
}

void qperr_backlog_limits_changed(void)
{
	/* Parameters can be set before our init and after our exit. */
	if (THIS_MODULE->state != MODULE_STATE_LIVE || !try_module_get(THIS_MODULE))
		return;
	queue_work(qperr_wq, &backlog_work);
	module_put(THIS_MODULE);
}

void qperr_backlog_flush(void)
{
	if (qperr_backlog_length())
		queue_work(qperr_wq, &backlog_work);
	flush_work(&backlog_work);
}

/* After the last hook. */
void qperr_backlog_exit(void)
{
	cancel_delayed_work_sync(&routine_work);
	qperr_backlog_flush();
}

bool qperr_backlog_is_swamped(void)
{
	return READ_ONCE(ended) > MAX_ENDED_IN_BACKLOG;
}

unsigned int qperr_backlog_length(void)
{
	return READ_ONCE(length);
}

u64 qperr_last_id(void)
{
	return atomic64_read(&last_id);
}
