// SPDX-License-Identifier: GPL-2.0
#include "base/params.h"
#include "device/device.h"
#include "device/query_limit.h"
#include "main.h"

static u64 slow_ns(void)
{
	return (u64)qperr_param(query_slow_ms) * NSEC_PER_MSEC;
}

static void pause_queries(struct qperr_query_gate *gate, u64 now)
{
	gate->paused_until = now + (u64)qperr_param(query_pause) * NSEC_PER_SEC;
}

void qperr_query_gate_init(struct qperr_query_gate *gate)
{
	raw_spin_lock_init(&gate->lock);
}

/* The device was added again, or a port of it came up: it is alive. */
void qperr_query_gate_reopen(struct qperr_query_gate *gate)
{
	raw_spin_lock_irq(&gate->lock);
	WRITE_ONCE(gate->fatal, false);
	raw_spin_unlock_irq(&gate->lock);
}

void qperr_query_gate_fatal(struct qperr_query_gate *gate)
{
	raw_spin_lock_irq(&gate->lock);
	WRITE_ONCE(gate->fatal, true);
	pause_queries(gate, qperr_now());
	raw_spin_unlock_irq(&gate->lock);
}

u64 qperr_query_begin(struct qperr_device *dev)
{
	struct qperr_query_gate *gate = &dev->gate;
	bool hanging, open;
	u64 now;

	raw_spin_lock_irq(&gate->lock);
	now = qperr_now();
	/* A command that hangs has not ended, so nothing has paused the others yet. */
	hanging = gate->in_flight && now - gate->last_progress >= slow_ns();
	open = !gate->fatal && !hanging && now >= gate->paused_until;
	if (open && !gate->in_flight++)
		gate->last_progress = now;
	raw_spin_unlock_irq(&gate->lock);

	qperr_count(dev, open ? QPERR_COUNT_QUERIES : QPERR_COUNT_QUERIES_SKIPPED);
	return open ? now : 0;
}

void qperr_query_end(struct qperr_device *dev, u64 began, bool failed)
{
	struct qperr_query_gate *gate = &dev->gate;
	u64 now;

	raw_spin_lock_irq(&gate->lock);
	now = qperr_now();
	gate->in_flight--;
	gate->last_progress = now;
	if (failed || now - began >= slow_ns())
		pause_queries(gate, now);
	raw_spin_unlock_irq(&gate->lock);

	if (failed)
		qperr_count(dev, QPERR_COUNT_QUERIES_FAILED);
}
