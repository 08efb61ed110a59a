// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <linux/sysfs.h>

#include "base/params.h"
#include "base/workqueue.h"
#include "rules/ring.h"

/* Under the lock that the kernel holds while it sets one of our parameters. */
static struct work_struct *on_change;

static int set_in_range(const char *text, const struct kernel_param *kp)
{
	struct qperr_param *param = kp->arg;
	unsigned int value;

	if (!text || kstrtouint(text, 0, &value) || value < param->min || value > param->max) {
		pr_err("%s must be a number from %u to %u\n", kp->name, param->min, param->max);
		return -EINVAL;
	}
	WRITE_ONCE(param->value, value);
	if (on_change)
		queue_work(qperr_wq, on_change);
	return 0;
}

static int get_value(char *buffer, const struct kernel_param *kp)
{
	const struct qperr_param *param = kp->arg;

	return scnprintf(buffer, PAGE_SIZE, "%u\n", READ_ONCE(param->value));
}

static const struct kernel_param_ops range_ops = { .set = set_in_range, .get = get_value };

void qperr_params_notify(struct work_struct *work)
{
	kernel_param_lock(THIS_MODULE);
	on_change = work;
	kernel_param_unlock(THIS_MODULE);
}

/* Defines the parameter, and leaves its initializer to follow. */
#define RANGE_PARAM(name)                                             \
	module_param_cb(name, &range_ops, &qperr_param_##name, 0644); \
	struct qperr_param qperr_param_##name

RANGE_PARAM(ring_size) = { .value = 16, .min = 4, .max = QPERR_MAX_RING_SIZE };
MODULE_PARM_DESC(ring_size, "Events kept for each new QP");

RANGE_PARAM(max_failed) = { .value = 4096, .min = 1, .max = 65536 };
MODULE_PARM_DESC(max_failed, "Failed records kept, and as many crashed and stalled ones");

RANGE_PARAM(max_closed) = { .value = 256, .min = 0, .max = 65536 };
MODULE_PARM_DESC(max_closed, "Cleanly closed records kept");

RANGE_PARAM(max_live_files) = { .value = 4096, .min = 0, .max = 1048576 };
MODULE_PARM_DESC(max_live_files, "Live QPs with a file, on each device");

RANGE_PARAM(storm_gap) = { .value = 10, .min = 1, .max = 3600 };
MODULE_PARM_DESC(storm_gap, "Seconds without a failure that end a storm");

RANGE_PARAM(stall_after) = { .value = 10, .min = 1, .max = 3600 };
MODULE_PARM_DESC(stall_after, "Seconds without progress that make a stall");

RANGE_PARAM(query) = { .value = 1, .min = 0, .max = 1 };
MODULE_PARM_DESC(query, "Query QPs, in sweeps and just before their teardown");

RANGE_PARAM(query_slow_ms) = { .value = 500, .min = 1, .max = 60000 };
MODULE_PARM_DESC(query_slow_ms, "Milliseconds that make a query slow");

RANGE_PARAM(query_pause) = { .value = 30, .min = 1, .max = 3600 };
MODULE_PARM_DESC(query_pause, "Longest pause in queries after failed or slow ones, in seconds");
