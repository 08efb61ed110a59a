// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "capture/counters.h"
#include "capture/sweep.h"
#include "device/device.h"

/* How long one read serves an owner that is not exiting, and so could still meet an error. */
#define SHARED_READ_NS (250 * NSEC_PER_MSEC)
/* Failures come in storms, so that long after one, such an owner's QPs are all asked. */
#define STORM_NS (2 * NSEC_PER_SEC)
/* After a longer rest, a set's number may be another set's. */
#define UNUSED_SET_NS (5 * NSEC_PER_SEC)
#define MAX_CLOSE_WAIT_NS (60ULL * NSEC_PER_SEC)
#define MAX_CLOSES 16384
#define SINCE_EVER 1

static atomic_t closes_waiting;

void qperr_counters_init(struct qperr_device *dev)
{
	raw_spin_lock_init(&dev->error_counters.lock);
	INIT_LIST_HEAD(&dev->error_counters.closes);
}

bool qperr_counters_are_usable(const struct qperr_device *dev)
{
	return READ_ONCE(dev->provider.reads_counters) &&
	       !READ_ONCE(dev->error_counters.distrusted) && qperr_query_is_possible(dev);
}

static struct qperr_counter_set *take_set(struct qperr_error_counters *counters, u32 id)
{
	struct qperr_counter_set *set, *found = NULL;

	for (set = counters->sets; set < counters->sets + QPERR_COUNTER_SETS; set++) {
		if (set->id == id || (!found && !set->users))
			found = set;
	}
	if (!found)
		return NULL;
	if (!found->users && (found->id != id || qperr_now() - found->quiet.until > UNUSED_SET_NS))
		*found = (struct qperr_counter_set){ .id = id };
	found->users++;
	return found;
}

static void change_set(struct qperr_record *rec, u32 id)
{
	struct qperr_error_counters *counters = &rec->dev->error_counters;
	bool unread;

	lockdep_assert_held(&rec->lock);
	if (id == (rec->counters.set ? rec->counters.set->id : 0))
		return;
	raw_spin_lock(&counters->lock);
	if (rec->counters.set)
		rec->counters.set->users--;
	rec->counters.set = id ? take_set(counters, id) : NULL;
	unread = rec->counters.set && !rec->counters.set->quiet.since;
	raw_spin_unlock(&counters->lock);
	if (unread)
		qperr_sweep_want_counters(rec->dev);
}

void qperr_counters_bind(struct qperr_record *rec, u32 id)
{
	struct qperr_counter_set *old = rec->counters.set;

	if (!rec->facts.owner.user || rec->facts.teardown.time)
		return;
	change_set(rec, id);
	/* The new set knows nothing of what the QP did in the old one. */
	if (old && old != rec->counters.set)
		rec->facts.last_healthy = 0;
}

void qperr_counters_record_ended(struct qperr_record *rec)
{
	if (!rec->counters.waiting)
		change_set(rec, 0);
}

static bool covers(const struct qperr_quiet_time *quiet, const struct qperr_record *rec)
{
	return quiet->since && quiet->since <= rec->facts.last_healthy;
}

void qperr_counters_failure_found(struct qperr_record *rec)
{
	struct qperr_counter_set *set = rec->counters.set;

	lockdep_assert_held(&rec->lock);
	if (!set)
		return;
	raw_spin_lock(&rec->dev->error_counters.lock);
	if (covers(&set->quiet, rec) && !set->witness.until)
		set->witness = (struct qperr_quiet_time){ rec->facts.last_healthy, qperr_now() };
	else if (covers(&set->before, rec) && !covers(&set->quiet, rec) &&
		 qperr_counters_are_usable(rec->dev))
		rec->facts.last_healthy = max(rec->facts.last_healthy, set->before.until);
	raw_spin_unlock(&rec->dev->error_counters.lock);
}

/* Returns false if the QP feeds no set. */
static bool copy_set(struct qperr_record *rec, struct qperr_counter_set *copy)
{
	struct qperr_error_counters *counters = &rec->dev->error_counters;
	bool found;

	raw_spin_lock_irq(&counters->lock);
	found = rec->counters.set;
	if (found)
		*copy = *rec->counters.set;
	raw_spin_unlock_irq(&counters->lock);
	return found;
}

bool qperr_counters_doubt(struct qperr_record *rec)
{
	struct qperr_counter_set set;

	return copy_set(rec, &set) && set.quiet.since && !covers(&set.quiet, rec);
}

/* Returns true if the value is news, so that the set's QPs should be asked. */
static bool note_value(struct qperr_counter_set *set, const struct rdma_qperr_counters *value,
		       u64 began)
{
	bool first = !set->quiet.since;
	bool changed = set->value.failures != value->failures || set->value.hints != value->hints;

	if (changed) {
		set->new_failures = first ? 0 : value->failures - set->value.failures;
		set->value = *value;
		set->before = set->quiet;
		set->quiet.since = qperr_now();
	} else if (first) {
		set->quiet.since = SINCE_EVER;
	}
	set->quiet.until = began;
	return changed;
}

static bool fails_witness(struct qperr_counter_set *set)
{
	struct qperr_quiet_time witness = set->witness;

	if (!witness.until || set->quiet.until < witness.until)
		return false;
	set->witness = (struct qperr_quiet_time){};
	return set->quiet.since <= witness.since;
}

static bool read_set(struct qperr_device *dev, u32 id, struct qperr_asker *asker)
{
	struct qperr_error_counters *counters = &dev->error_counters;
	struct rdma_qperr_counters value;
	struct qperr_counter_set *set;
	bool changed = false;
	u64 began;

	if (qperr_query_counters(dev, id, asker, &value, &began))
		return false;
	raw_spin_lock_irq(&counters->lock);
	for (set = counters->sets; set < counters->sets + QPERR_COUNTER_SETS; set++) {
		/* Of two reads at once, the one that began later counts. */
		if (set->id != id || began < set->quiet.until)
			continue;
		changed = note_value(set, &value, began);
		if (fails_witness(set))
			WRITE_ONCE(counters->distrusted, true);
	}
	raw_spin_unlock_irq(&counters->lock);
	if (changed)
		qperr_sweep_want_hunt(dev);
	return true;
}

void qperr_counters_read(struct qperr_device *dev, unsigned int slot)
{
	const struct qperr_counter_set *set = &dev->error_counters.sets[slot];
	struct qperr_asker asker = { QPERR_QUERY_COUNTERS };
	bool wanted;
	u32 id;

	raw_spin_lock_irq(&dev->error_counters.lock);
	wanted = set->users || set->witness.until;
	id = set->id;
	raw_spin_unlock_irq(&dev->error_counters.lock);
	if (wanted && qperr_counters_are_usable(dev))
		read_set(dev, id, &asker);
}

static bool can_share_read(const struct qperr_counter_set *set,
			   const struct qperr_owner_budget *budget)
{
	return set->quiet.until >= budget->run_began &&
	       (budget->exiting || qperr_now() - set->quiet.until < SHARED_READ_NS);
}

bool qperr_counters_vouch(struct qperr_record *rec, struct qperr_asker *asker)
{
	struct qperr_counter_set set;
	bool shared;

	if (!qperr_counters_are_usable(rec->dev) || !copy_set(rec, &set) ||
	    qperr_counters_doubt(rec))
		return false;
	if (!asker->budget.exiting && set.before.since && qperr_now() - set.quiet.since < STORM_NS)
		return false;
	shared = can_share_read(&set, &asker->budget);
	if (!shared && !(read_set(rec->dev, set.id, asker) && copy_set(rec, &set)))
		return false;
	if (!covers(&set.quiet, rec) || !qperr_counters_are_usable(rec->dev))
		return false;
	raw_spin_lock_irq(&rec->lock);
	rec->check.passed_at = qperr_now();
	rec->check.by_old_read = shared && !asker->budget.exiting;
	raw_spin_unlock_irq(&rec->lock);
	return true;
}

bool qperr_counters_verify_later(struct qperr_record *rec)
{
	struct qperr_error_counters *counters = &rec->dev->error_counters;

	lockdep_assert_held(&rec->lock);
	if (rec->counters.waiting)
		return true;
	if (!rec->counters.set || !qperr_counters_are_usable(rec->dev))
		return false;
	raw_spin_lock(&counters->lock);
	rec->counters.waiting = counters->open && counters->close_count < MAX_CLOSES;
	if (rec->counters.waiting) {
		list_add_tail(&qperr_record_get(rec)->counters.link, &counters->closes);
		counters->close_count++;
		atomic_inc(&closes_waiting);
	}
	raw_spin_unlock(&counters->lock);
	qperr_sweep_want_counters(rec->dev);
	return rec->counters.waiting;
}

enum finding {
	UNDECIDED,
	CLEAN,
	DOUBTED,
	/* The last change is the only one since the QP was seen well, and it existed then. */
	SUSPECT,
};

static enum finding examine(struct qperr_record *rec, const struct qperr_counter_set *set)
{
	u64 closed = rec->facts.teardown.time;

	if (covers(&set->before, rec) && set->before.until >= closed)
		return CLEAN;
	if (set->quiet.until < closed)
		return UNDECIDED;
	if (covers(&set->quiet, rec))
		return CLEAN;
	return covers(&set->before, rec) ? SUSPECT : DOUBTED;
}

/* The count rose by as many failures as there are suspects, and no known failure explains it. */
static bool must_have_failed(const struct qperr_device *dev, const struct qperr_counter_set *set,
			     unsigned int suspects)
{
	return set->new_failures == suspects &&
	       READ_ONCE(dev->error_counters.last_failure) + NSEC_PER_SEC < set->before.until;
}

static void infer_failure(struct qperr_record *rec, const struct qperr_counter_set *set)
{
	struct qperr_cause cause = {
		.time = rec->facts.teardown.time,
		.kind = QPERR_CAUSE_UNKNOWN,
		.found = true,
	};

	rec->facts.last_healthy = max(rec->facts.last_healthy, set->before.until);
	rec->facts.notes |= BIT(QPERR_NOTE_INFERRED);
	qperr_record_fail(rec, &cause);
}

static void conclude(struct qperr_record *rec, const struct qperr_counter_set *set,
		     enum finding finding, unsigned int suspects)
{
	struct qperr_facts *facts = &rec->facts;

	raw_spin_lock_irq(&rec->lock);
	/* A teardown that the driver refused has no time. */
	if (facts->teardown.time && !facts->id) {
		if (finding == CLEAN) {
			facts->unverified = false;
			facts->notes &= ~BIT(QPERR_NOTE_QUERY_NO_CHANCE);
		} else if (finding == SUSPECT && must_have_failed(rec->dev, set, suspects)) {
			infer_failure(rec, set);
		} else if (finding != UNDECIDED || facts->unverified) {
			qperr_record_unverified(rec);
		}
	}
	rec->counters.waiting = false;
	if (rec->ended)
		qperr_counters_record_ended(rec);
	raw_spin_unlock_irq(&rec->lock);
	atomic_dec(&closes_waiting);
	qperr_record_put(rec);
}

void qperr_counters_settle(struct qperr_device *dev, bool last_time)
{
	struct qperr_error_counters *counters = &dev->error_counters;
	unsigned int suspects[QPERR_COUNTER_SETS] = {}, concluded = 0;
	bool usable = qperr_counters_are_usable(dev);
	struct qperr_record *rec, *next;
	struct qperr_counter_set set;
	enum finding finding;
	LIST_HEAD(closes);

	raw_spin_lock_irq(&counters->lock);
	list_splice_init(&counters->closes, &closes);
	raw_spin_unlock_irq(&counters->lock);

	list_for_each_entry(rec, &closes, counters.link) {
		if (copy_set(rec, &set) && examine(rec, &set) == SUSPECT)
			suspects[rec->counters.set - counters->sets]++;
	}
	list_for_each_entry_safe(rec, next, &closes, counters.link) {
		copy_set(rec, &set);
		finding = READ_ONCE(counters->distrusted) ? DOUBTED : examine(rec, &set);
		if (finding == UNDECIDED && usable && !last_time &&
		    qperr_now() - rec->facts.teardown.time < MAX_CLOSE_WAIT_NS)
			continue;
		list_del_init(&rec->counters.link);
		conclude(rec, &set, finding, suspects[rec->counters.set - counters->sets]);
		concluded++;
		cond_resched();
	}

	raw_spin_lock_irq(&counters->lock);
	list_splice(&closes, &counters->closes);
	WRITE_ONCE(counters->close_count, counters->close_count - concluded);
	raw_spin_unlock_irq(&counters->lock);
}

void qperr_counters_open(struct qperr_device *dev, bool open)
{
	struct qperr_error_counters *counters = &dev->error_counters;
	struct qperr_counter_set *set;

	raw_spin_lock_irq(&counters->lock);
	counters->open = open;
	/* A reset of the adapter clears its counters. */
	for (set = counters->sets; open && set < counters->sets + QPERR_COUNTER_SETS; set++)
		*set = (struct qperr_counter_set){ .id = set->id, .users = set->users };
	raw_spin_unlock_irq(&counters->lock);
}

unsigned int qperr_counters_closes_waiting(void)
{
	return atomic_read(&closes_waiting);
}
