// SPDX-License-Identifier: GPL-2.0
#include <linux/hash.h>
#include <linux/jhash.h>

#include "base/clock.h"
#include "base/params.h"
#include "device/owner_budget.h"

#define SET_BITS 6
#define WAYS 8
/* After a longer gap, the owner may have seen an error. */
#define RUN_GAP_NS (100 * NSEC_PER_MSEC)

struct teardown {
	u64 key;
	u64 began;
	u64 last_step;
	u64 run_began;
	u64 spent;
	bool exiting;
};

/* The stalest in a full set gives way. */
static struct teardown sets[1 << SET_BITS][WAYS];
static DEFINE_SPINLOCK(budgets_lock);

u64 qperr_owner_budget_key(const struct qperr_owner *owner)
{
	return owner->user ? owner->start_time + owner->pid :
			     jhash(owner->name, strlen(owner->name), 0);
}

static struct teardown *teardown_of(u64 key)
{
	struct teardown *set = sets[hash_64(key, SET_BITS)], *stalest = set;
	int way;

	lockdep_assert_held(&budgets_lock);
	for (way = 0; way < WAYS; way++) {
		if (set[way].key == key)
			return &set[way];
		if (set[way].last_step < stalest->last_step)
			stalest = &set[way];
	}
	*stalest = (struct teardown){ .key = key };
	return stalest;
}

/* An owner that has made a QP since its teardown began, or has rested, is past that teardown. */
static bool is_over(const struct teardown *teardown, u64 created, u64 now)
{
	return created > teardown->began || !teardown->began ||
	       (!teardown->exiting &&
		now - teardown->last_step > (u64)qperr_param(query_pause) * NSEC_PER_SEC);
}

void qperr_owner_budget_take(struct qperr_owner_budget *budget, u64 created)
{
	struct teardown *teardown;
	u64 now;

	spin_lock(&budgets_lock);
	now = qperr_now();
	teardown = teardown_of(budget->key);
	if (is_over(teardown, created, now))
		*teardown = (struct teardown){ .key = budget->key, .began = now };
	if (!teardown->run_began || teardown->exiting != budget->exiting ||
	    (!budget->exiting && now - teardown->last_step > RUN_GAP_NS))
		teardown->run_began = now;
	teardown->exiting = budget->exiting;
	teardown->last_step = now;
	budget->run_began = teardown->run_began;
	budget->left = QPERR_OWNER_BUDGET_NS - min(teardown->spent, QPERR_OWNER_BUDGET_NS);
	spin_unlock(&budgets_lock);
}

void qperr_owner_budget_spend(struct qperr_owner_budget *budget, u64 duration)
{
	struct teardown *teardown;

	if (!duration)
		return;
	budget->left -= min(duration, budget->left);
	spin_lock(&budgets_lock);
	teardown = teardown_of(budget->key);
	teardown->spent += duration;
	teardown->last_step = qperr_now();
	spin_unlock(&budgets_lock);
}
