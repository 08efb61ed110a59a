// SPDX-License-Identifier: GPL-2.0
#include "rules/retention.h"

void qperr_retention_init(struct qperr_retention *retention)
{
	int class, age;

	*retention = (struct qperr_retention){};
	for (class = 0; class < QPERR_CLASSES; class ++) {
		for (age = 0; age < QPERR_AGES; age++)
			INIT_LIST_HEAD(&retention->classes[class].lists[age]);
	}
}

static void end_storm(struct qperr_class_lists *class_lists)
{
	int age;

	for (age = QPERR_STORM_START; age <= QPERR_STORM_END; age++) {
		list_splice_tail_init(&class_lists->lists[age],
				      &class_lists->lists[QPERR_OLDER_STORMS]);
		class_lists->lengths[QPERR_OLDER_STORMS] += class_lists->lengths[age];
		class_lists->lengths[age] = 0;
	}
}

void qperr_retention_add(struct qperr_retention *retention, struct list_head *entry,
			 enum qperr_class class, u64 time, u64 storm_gap)
{
	struct qperr_class_lists *class_lists = &retention->classes[class];

	if (time > class_lists->last_time) {
		if (time - class_lists->last_time > storm_gap)
			end_storm(class_lists);
		class_lists->last_time = time;
	}
	list_add_tail(entry, &class_lists->lists[QPERR_STORM_END]);
	class_lists->lengths[QPERR_STORM_END]++;
	retention->count++;
}

/* Splits the latest storm in halves, so that the second half begins with its middle. */
static void find_middle(struct qperr_class_lists *class_lists)
{
	unsigned int *early = &class_lists->lengths[QPERR_STORM_START];
	unsigned int *late = &class_lists->lengths[QPERR_STORM_END];
	struct list_head *start = &class_lists->lists[QPERR_STORM_START];
	struct list_head *end = &class_lists->lists[QPERR_STORM_END];
	unsigned int half = (*early + *late) / 2;

	for (; *early < half; ++*early, --*late)
		list_move_tail(end->next, start);
	for (; *early > half; --*early, ++*late)
		list_move(start->prev, end);
}

static struct list_head *take_least_useful(struct qperr_class_lists *class_lists)
{
	enum qperr_age age = QPERR_OLDER_STORMS;
	struct list_head *entry;

	if (!class_lists->lengths[age]) {
		find_middle(class_lists);
		age = QPERR_STORM_END;
	}
	if (!class_lists->lengths[age])
		return NULL;
	entry = class_lists->lists[age].next;
	list_del_init(entry);
	class_lists->lengths[age]--;
	return entry;
}

/* Removes and returns one entry, or NULL once at most @limit are left. */
struct list_head *qperr_retention_evict(struct qperr_retention *retention, unsigned int limit)
{
	if (retention->count <= limit)
		return NULL;
	retention->count--;
	return take_least_useful(&retention->classes[QPERR_CLASS_USER]) ?:
		       take_least_useful(&retention->classes[QPERR_CLASS_KERNEL]);
}
