// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/params.h"
#include "device/device.h"
#include "device/query_limit.h"

#define QUICK_NS NSEC_PER_MSEC
#define FORGIVE_EVERY_NS (600ULL * NSEC_PER_SEC)

/*
 * A command of duration D buys the next one @spacing * D later, and a class may
 * run @credit ahead. Counters and rounds take 4.5% of the time between them.
 * Urgent queries take at most (48 s + 60 s) / 4 of a minute, which makes under half.
 */
static const struct {
	unsigned int spacing;
	u64 least_interval;
	u64 credit;
} shares[QPERR_BACKGROUND_CLASSES] = {
	[QPERR_QUERY_URGENT] = { 4, 0, 48ULL * NSEC_PER_SEC },
	[QPERR_QUERY_COUNTERS] = { 67, 0, NSEC_PER_SEC / 2 },
	[QPERR_QUERY_ROUND] = { 34, NSEC_PER_SEC / 256, NSEC_PER_SEC / 4 },
};

static u64 slow_ns(void)
{
	return (u64)qperr_param(query_slow_ms) * NSEC_PER_MSEC;
}

void qperr_query_limit_init(struct qperr_query_limit *limit)
{
	raw_spin_lock_init(&limit->lock);
}

/* The device was added again, or a port of it came up: it is alive. */
void qperr_query_limit_reopen(struct qperr_query_limit *limit)
{
	raw_spin_lock_irq(&limit->lock);
	if (limit->fatal)
		memset(limit->paid_until, 0, sizeof(limit->paid_until));
	WRITE_ONCE(limit->fatal, false);
	limit->paused_until = 0;
	limit->pause = 0;
	raw_spin_unlock_irq(&limit->lock);
}

void qperr_query_limit_fatal(struct qperr_query_limit *limit)
{
	WRITE_ONCE(limit->fatal, true);
}

u64 qperr_query_limit_delay(struct qperr_device *dev, enum qperr_query_class class, u64 now)
{
	struct qperr_query_limit *limit = &dev->query_limit;
	u64 paid_until, credit = shares[class].credit, at;

	raw_spin_lock_irq(&limit->lock);
	paid_until = limit->paid_until[class];
	at = max(limit->paused_until, paid_until > credit ? paid_until - credit : 0);
	raw_spin_unlock_irq(&limit->lock);
	return at > now ? at - now : 0;
}

static void pay(struct qperr_query_limit *limit, enum qperr_query_class class, u64 from,
		u64 interval)
{
	lockdep_assert_held(&limit->lock);
	limit->paid_until[class] = max(limit->paid_until[class], from) + interval;
}

/* Paying for one passing hang in full would leave us blind for up to an hour. */
static bool forgive(struct qperr_query_limit *limit, u64 duration, u64 now)
{
	if (duration < slow_ns() ||
	    (limit->last_forgiven && now - limit->last_forgiven < FORGIVE_EVERY_NS))
		return false;
	limit->last_forgiven = now;
	return true;
}

static void back_off(struct qperr_query_limit *limit, u64 now)
{
	limit->pause = min_t(u64, 2 * limit->pause ?: NSEC_PER_SEC,
			     (u64)qperr_param(query_pause) * NSEC_PER_SEC);
	limit->paused_until = now + limit->pause;
}

u64 qperr_query_limit_charge(struct qperr_device *dev, enum qperr_query_class class, u64 began,
			     bool failed)
{
	struct qperr_query_limit *limit = &dev->query_limit;
	u64 now = qperr_now(), duration = now - began;

	qperr_count(dev, QPERR_COUNT_QUERIES);
	if (failed)
		qperr_count(dev, QPERR_COUNT_QUERIES_FAILED);
	/* A software driver's query is a copy, however long this task was preempted. */
	if (dev->driver->software)
		duration = 0;

	raw_spin_lock_irq(&limit->lock);
	if (class != QPERR_QUERY_OWNER) {
		if (!forgive(limit, duration, now))
			pay(limit, class, began,
			    max(duration * shares[class].spacing, shares[class].least_interval));
		if (failed)
			back_off(limit, now);
	}
	if (!failed)
		limit->pause = 0;
	/* Drivers log each failed command, so those count as slow, and a storm sends few. */
	duration = failed ? max(duration, slow_ns()) : duration;
	WRITE_ONCE(limit->last_duration, duration);
	raw_spin_unlock_irq(&limit->lock);
	return duration < QUICK_NS ? 0 : duration;
}

void qperr_query_limit_pace(struct qperr_device *dev, enum qperr_query_class class, u64 interval)
{
	raw_spin_lock_irq(&dev->query_limit.lock);
	pay(&dev->query_limit, class, qperr_now(), interval);
	raw_spin_unlock_irq(&dev->query_limit.lock);
}

bool qperr_query_limit_is_quick(struct qperr_device *dev)
{
	return READ_ONCE(dev->query_limit.last_duration) < QUICK_NS;
}
