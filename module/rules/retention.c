// SPDX-License-Identifier: GPL-2.0
#include "rules/retention.h"

void qperr_retention_init(struct qperr_retention *retention)
{
	int rank, age;

	*retention = (struct qperr_retention){};
	for (rank = 0; rank < QPERR_CLASSES; rank++) {
		for (age = 0; age < QPERR_AGES; age++)
			INIT_LIST_HEAD(&retention->shelves[rank].lists[age]);
	}
}

static void end_storm(struct qperr_shelf *shelf)
{
	int age;

	for (age = QPERR_STORM_START; age <= QPERR_STORM_END; age++) {
		list_splice_tail_init(&shelf->lists[age], &shelf->lists[QPERR_OLDER_STORMS]);
		shelf->lengths[QPERR_OLDER_STORMS] += shelf->lengths[age];
		shelf->lengths[age] = 0;
	}
}

void qperr_retention_add(struct qperr_retention *retention, struct list_head *entry,
			 enum qperr_class rank, u64 time, u64 storm_gap)
{
	struct qperr_shelf *shelf = &retention->shelves[rank];

	if (time > shelf->last_time) {
		if (time - shelf->last_time > storm_gap)
			end_storm(shelf);
		shelf->last_time = time;
	}
	list_add_tail(entry, &shelf->lists[QPERR_STORM_END]);
	shelf->lengths[QPERR_STORM_END]++;
	retention->count++;
}

/* Splits the latest storm in halves, so that the second half begins with its middle. */
static void find_middle(struct qperr_shelf *shelf)
{
	unsigned int *early = &shelf->lengths[QPERR_STORM_START];
	unsigned int *late = &shelf->lengths[QPERR_STORM_END];
	struct list_head *start = &shelf->lists[QPERR_STORM_START];
	struct list_head *end = &shelf->lists[QPERR_STORM_END];
	unsigned int half = (*early + *late) / 2;

	for (; *early < half; ++*early, --*late)
		list_move_tail(end->next, start);
	for (; *early > half; --*early, ++*late)
		list_move(start->prev, end);
}

static struct list_head *take_least_useful(struct qperr_shelf *shelf)
{
	enum qperr_age age = QPERR_OLDER_STORMS;
	struct list_head *entry;

	if (!shelf->lengths[age]) {
		find_middle(shelf);
		age = QPERR_STORM_END;
	}
	if (!shelf->lengths[age])
		return NULL;
	entry = shelf->lists[age].next;
	list_del_init(entry);
	shelf->lengths[age]--;
	return entry;
}

/* Removes and returns one entry, or NULL once at most @limit are left. */
struct list_head *qperr_retention_evict(struct qperr_retention *retention, unsigned int limit)
{
	if (retention->count <= limit)
		return NULL;
	retention->count--;
	return take_least_useful(&retention->shelves[QPERR_CLASS_USER]) ?:
		       take_least_useful(&retention->shelves[QPERR_CLASS_KERNEL]);
}
