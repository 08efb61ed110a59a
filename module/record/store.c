// SPDX-License-Identifier: GPL-2.0
#include "base/params.h"
#include "device/device.h"
#include "output/qp_files.h"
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
	enum qperr_class rank = rec->facts.owner.user ? QPERR_CLASS_USER : QPERR_CLASS_KERNEL;

	mutex_lock(&store_mutex);
	qperr_retention_add(&failed, &qperr_record_get(rec)->store_link, rank,
			    READ_ONCE(rec->facts.cause.time), qperr_storm_gap_ns());
	rec->stored = true;
	mutex_unlock(&store_mutex);
}

void qperr_store_closed(struct qperr_record *rec)
{
	mutex_lock(&store_mutex);
	list_add_tail(&qperr_record_get(rec)->store_link, &closed);
	closed_count++;
	rec->stored = true;
	mutex_unlock(&store_mutex);
}

static struct qperr_record *evict(unsigned int max_failed, unsigned int max_closed)
{
	struct qperr_record *rec = NULL;
	struct list_head *link;

	mutex_lock(&store_mutex);
	link = qperr_retention_evict(&failed, max_failed);
	if (!link && closed_count > max_closed) {
		link = closed.next;
		list_del(link);
		closed_count--;
	}
	if (link) {
		rec = list_entry(link, struct qperr_record, store_link);
		rec->stored = false;
		qperr_count(rec->dev, rec->facts.id ? QPERR_COUNT_FAILED_DROPPED :
						      QPERR_COUNT_CLOSED_DROPPED);
	}
	mutex_unlock(&store_mutex);
	return rec;
}

/* Returns a record that no longer fits, with the store's reference, or NULL. */
struct qperr_record *qperr_store_evict(void)
{
	return evict(qperr_param(max_failed), qperr_param(max_closed));
}

void qperr_store_clear(void)
{
	struct qperr_record *rec;

	while ((rec = evict(0, 0))) {
		qperr_qp_file_update(rec);
		qperr_record_put(rec);
	}
}

/* @visit must not call back into the store. */
void qperr_store_for_each(void (*visit)(struct qperr_record *rec, void *context), void *context)
{
	struct qperr_record *rec;
	int rank, age;

	mutex_lock(&store_mutex);
	for (rank = 0; rank < QPERR_CLASSES; rank++) {
		for (age = 0; age < QPERR_AGES; age++) {
			list_for_each_entry(rec, &failed.shelves[rank].lists[age], store_link)
				visit(rec, context);
		}
	}
	list_for_each_entry(rec, &closed, store_link)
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
