// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/params.h"
#include "device/device.h"
#include "device/query_limit.h"

static u64 slow_ns(void)
{
	return (u64)qperr_param(query_slow_ms) * NSEC_PER_MSEC;
}

static void pause_queries(struct qperr_query_pace *pace, u64 now)
{
	pace->paused_until = now + (u64)qperr_param(query_pause) * NSEC_PER_SEC;
}

void qperr_query_limit_init(struct qperr_query_limit *limit)
{
	raw_spin_lock_init(&limit->lock);
}

/* The device was added again, or a port of it came up: it is alive. */
void qperr_query_limit_reopen(struct qperr_query_limit *limit)
{
	raw_spin_lock_irq(&limit->lock);
	WRITE_ONCE(limit->fatal, false);
	raw_spin_unlock_irq(&limit->lock);
}

void qperr_query_limit_fatal(struct qperr_query_limit *limit)
{
	raw_spin_lock_irq(&limit->lock);
	WRITE_ONCE(limit->fatal, true);
	pause_queries(&limit->classes[QPERR_QUERY_OWNER], qperr_now());
	pause_queries(&limit->classes[QPERR_QUERY_BACKGROUND], qperr_now());
	raw_spin_unlock_irq(&limit->lock);
}

u64 qperr_query_begin(struct qperr_device *dev, enum qperr_query_class class)
{
	struct qperr_query_limit *limit = &dev->query_limit;
	struct qperr_query_pace *pace = &limit->classes[class];
	bool hanging, open;
	u64 now;

	raw_spin_lock_irq(&limit->lock);
	now = qperr_now();
	/* A command that hangs has not ended, so nothing has paused the others yet. */
	hanging = pace->in_flight && now - pace->last_progress >= slow_ns();
	open = !limit->fatal && !hanging && now >= pace->paused_until;
	if (open && !pace->in_flight++)
		pace->last_progress = now;
	raw_spin_unlock_irq(&limit->lock);

	qperr_count(dev, open ? QPERR_COUNT_QUERIES : QPERR_COUNT_QUERIES_SKIPPED);
	return open ? now : 0;
}

void qperr_query_end(struct qperr_device *dev, enum qperr_query_class class, u64 began, bool failed)
{
	struct qperr_query_limit *limit = &dev->query_limit;
	struct qperr_query_pace *pace = &limit->classes[class];
	u64 now;

	raw_spin_lock_irq(&limit->lock);
	now = qperr_now();
	pace->in_flight--;
	pace->last_progress = now;
	if (failed || now - began >= slow_ns())
		pause_queries(pace, now);
	raw_spin_unlock_irq(&limit->lock);

	if (failed)
		qperr_count(dev, QPERR_COUNT_QUERIES_FAILED);
}
