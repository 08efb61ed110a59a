// SPDX-License-Identifier: GPL-2.0
/*
 * Commands for the benchmarks. They reply in nanoseconds, which are
 * instructions in a guest that counts them.
 */
#include <linux/delay.h>
#include <linux/tick.h>

#include "ulp.h"

#define BATCH 8

/* The fastest of many polls is one that no interrupt came into. */
static u64 time_poll(struct ib_cq *cq, struct ib_wc *wc, int *polled)
{
	u64 start = ktime_get_ns();

	*polled = ib_poll_cq(cq, BATCH, wc);
	return ktime_get_ns() - start;
}

static int fill_cq(struct ulp *ulp, unsigned int count)
{
	struct ib_qp *qp = ulp->client.qps[0];
	int err = 0;

	while (count-- && !err)
		err = ulp_post_write(qp);
	msleep(20);
	return err;
}

/* One poll that returns COUNT good completions. */
static int measure_poll(struct ulp *ulp, char **argv)
{
	unsigned int round, count = ulp_number(argv[0]);
	struct ib_wc wc[BATCH];
	u64 time, best = U64_MAX;
	int polled, err = 0;

	if (!ulp->client.count || count > BATCH)
		return -EINVAL;
	for (round = 0; round < 16 && !err; round++) {
		err = fill_cq(ulp, count);
		time = time_poll(ulp->client.cq, wc, &polled);
		if (polled == count)
			best = min(best, time);
	}
	return err ?: ulp_reply(ulp, "%llu", best);
}

/* All the polls that drain COUNT completions, which are in the CQ already. */
static int measure_drain(struct ulp *ulp, char **argv)
{
	int polled, left = ulp_number(argv[0]);
	struct ib_wc wc[BATCH];
	unsigned long flags;
	u64 total = 0;

	if (!ulp->client.count)
		return -EINVAL;
	for (; left > 0; left -= polled) {
		local_irq_save(flags);
		total += time_poll(ulp->client.cq, wc, &polled);
		local_irq_restore(flags);
		if (polled <= 0)
			return -ENODATA;
	}
	return ulp_reply(ulp, "%llu", total);
}

/* The time for which this CPU has not been idle. */
static int busy_clock(struct ulp *ulp, char **argv)
{
	u64 now = 0, idle = get_cpu_idle_time_us(0, &now) + get_cpu_iowait_time_us(0, NULL);

	/* Only a tickless kernel keeps it. */
	if (!now)
		return -EOPNOTSUPP;
	return ulp_reply(ulp, "%llu", (now - idle) * NSEC_PER_USEC);
}

const struct ulp_command ulp_measure_commands[] = { { "time_poll", 1, measure_poll }, /* COUNT */
						    { "time_drain", 1, measure_drain }, /* COUNT */
						    { "busy", 0, busy_clock },
						    {} };
