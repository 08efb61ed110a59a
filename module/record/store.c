// SPDX-License-Identifier: GPL-2.0
#include "base/params.h"
#include "base/workqueue.h"
#include "device/device.h"
#include "record/store.h"
#include "rules/retention.h"

/* Readers take this, so it is never held while a file is removed. */
static DEFINE_MUTEX(store_mutex);
static struct qperr_retention failed;
static LIST_HEAD(closed);
static unsigned int closed_count;

void qperr_store_init(void)
{
	qperr_retention_init(&failed);
}

void qperr_store_failed(struct qperr_record *rec)
{
	enum qperr_class class = rec->facts.owner.user ? QPERR_CLASS_USER : QPERR_CLASS_KERNEL;

	lockdep_assert_held(&qperr_worker_mutex);
	mutex_lock(&store_mutex);
	qperr_retention_add(&failed, &qperr_record_get(rec)->store.link, class,
			    READ_ONCE(rec->facts.cause.time), qperr_storm_gap_ns());
	rec->store.kept = true;
	mutex_unlock(&store_mutex);
}

void qperr_store_closed(struct qperr_record *rec)
{
	lockdep_assert_held(&qperr_worker_mutex);
	mutex_lock(&store_mutex);
	list_add_tail(&qperr_record_get(rec)->store.link, &closed);
	closed_count++;
	rec->store.kept = true;
	mutex_unlock(&store_mutex);
}

/* Returns a record that no longer fits, with the store's reference, or NULL. */
struct qperr_record *qperr_store_evict(unsigned int max_failed, unsigned int max_closed)
{
	struct qperr_record *rec = NULL;
	struct list_head *link;

	lockdep_assert_held(&qperr_worker_mutex);
	mutex_lock(&store_mutex);
	link = qperr_retention_evict(&failed, max_failed);
	if (!link && closed_count > max_closed) {
		link = closed.next;
		list_del(link);
		closed_count--;
	}
	if (link) {
		rec = list_entry(link, struct qperr_record, store.link);
		rec->store.kept = false;
		qperr_count(rec->dev, rec->facts.id ? QPERR_COUNT_FAILED_DROPPED :
						      QPERR_COUNT_CLOSED_DROPPED);
	}
	mutex_unlock(&store_mutex);
	return rec;
}

/* @visit must not call back into the store. */
void qperr_store_for_each(void (*visit)(struct qperr_record *rec, void *context), void *context)
{
	struct qperr_record *rec;
	int class, age;

	might_sleep();
	mutex_lock(&store_mutex);
	for (class = 0; class < QPERR_CLASSES; class ++) {
		for (age = 0; age < QPERR_AGES; age++) {
			list_for_each_entry(rec, &failed.classes[class].lists[age], store.link)
				visit(rec, context);
		}
	}
	list_for_each_entry(rec, &closed, store.link)
		visit(rec, context);
	mutex_unlock(&store_mutex);
}

unsigned int qperr_store_count_failed(void)
{
	return READ_ONCE(failed.count);
}

unsigned int qperr_store_count(void)
{
	return READ_ONCE(failed.count) + READ_ONCE(closed_count);
}
