// SPDX-License-Identifier: GPL-2.0
#include "codes/share.h"
#include "rules/retention.h"

static struct qperr_holder *holder_for(struct qperr_retention *retention, u32 id)
{
	struct qperr_holder *holder, *empty = NULL;
	int age;

	for (holder = retention->holders; holder < retention->holders + retention->holders_used;
	     holder++) {
		if (holder->id == id)
			return holder;
		if (!holder->count)
			empty = holder;
	}
	if (!empty && retention->holders_used == QPERR_MAX_HOLDERS)
		return holder - 1;
	holder = empty ?: &retention->holders[retention->holders_used++];
	*holder = (struct qperr_holder){ .id = id };
	for (age = 0; age < QPERR_AGES; age++)
		INIT_LIST_HEAD(&holder->lists[age]);
	return holder;
}

static struct qperr_retained *entry_at(struct list_head *link)
{
	return list_entry(link, struct qperr_retained, link);
}

/* Puts it at the list's end, or else at its start. */
static void move_entry(struct qperr_retained *entry, enum qperr_age age, bool to_end)
{
	struct qperr_holder *holder = entry->holder;

	holder->lengths[entry->age]--;
	holder->lengths[age]++;
	entry->age = age;
	if (to_end)
		list_move_tail(&entry->link, &holder->lists[age]);
	else
		list_move(&entry->link, &holder->lists[age]);
}

static void end_storm(struct qperr_holder *holder)
{
	int age;

	for (age = QPERR_STORM_START; age >= QPERR_STORM_END; age--) {
		while (holder->lengths[age])
			move_entry(entry_at(holder->lists[age].next), QPERR_OLDER_STORMS, true);
	}
	holder->storm_size = 0;
}

/* Splits the latest storm in halves, so that the second half begins with its middle. */
static void find_middle(struct qperr_holder *holder)
{
	const unsigned int *early = &holder->lengths[QPERR_STORM_START];
	unsigned int half = (*early + holder->lengths[QPERR_STORM_END]) / 2;

	while (*early < half)
		move_entry(entry_at(holder->lists[QPERR_STORM_END].next), QPERR_STORM_START, true);
	while (*early > half)
		move_entry(entry_at(holder->lists[QPERR_STORM_START].prev), QPERR_STORM_END, false);
}

static void add_entry(struct qperr_retention *retention, struct qperr_retained *entry,
		      struct qperr_holder *holder, u32 time, enum qperr_age age)
{
	*entry = (struct qperr_retained){ .holder = holder, .time = time, .age = age };
	list_add_tail(&entry->link, &holder->lists[age]);
	holder->lengths[age]++;
	holder->count++;
	retention->count++;
	retention->expendable += age == QPERR_EXPENDABLE;
	find_middle(holder);
}

void qperr_retention_add(struct qperr_retention *retention, struct qperr_retained *entry,
			 u32 holder_id, u32 time, u32 storm_gap)
{
	struct qperr_holder *holder = holder_for(retention, holder_id);

	if (time > holder->last_time) {
		if (time - holder->last_time > storm_gap)
			end_storm(holder);
		holder->last_time = time;
	}
	holder->storm_size++;
	add_entry(retention, entry, holder, time, storm_gap ? QPERR_STORM_END : QPERR_OLDER_STORMS);
}

void qperr_retention_add_expendable(struct qperr_retention *retention, struct qperr_retained *entry,
				    u32 holder_id, u32 time)
{
	add_entry(retention, entry, holder_for(retention, holder_id), time, QPERR_EXPENDABLE);
}

void qperr_retention_remove(struct qperr_retention *retention, struct qperr_retained *entry)
{
	struct qperr_holder *holder = entry->holder;

	list_del(&entry->link);
	entry->holder = NULL;
	holder->lengths[entry->age]--;
	holder->count--;
	retention->count--;
	retention->expendable -= entry->age == QPERR_EXPENDABLE;
	find_middle(holder);
}

static struct qperr_retained *least_useful(struct qperr_holder *holder, bool only_expendable)
{
	int age;

	for (age = 0; age < (only_expendable ? QPERR_EXPENDABLE + 1 : QPERR_AGES); age++) {
		if (holder->lengths[age])
			return entry_at(holder->lists[age].next);
	}
	return NULL;
}

/* Removes and returns one entry, or NULL once at most @limit are left. */
struct qperr_retained *qperr_retention_evict(struct qperr_retention *retention, unsigned int limit,
					     u32 now)
{
	struct qperr_retained *entry, *chosen = NULL;
	u64 weight, greatest = 0;
	unsigned int i;

	if (retention->count <= limit)
		return NULL;
	for (i = 0; i < retention->holders_used; i++) {
		entry = least_useful(&retention->holders[i], retention->expendable);
		if (!entry)
			continue;
		weight = qperr_share_weight(entry->holder->count, now - entry->time);
		if (weight > greatest) {
			greatest = weight;
			chosen = entry;
		}
	}
	qperr_retention_remove(retention, chosen);
	return chosen;
}
