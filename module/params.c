// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <linux/sysfs.h>

#include "params.h"
#include "record/backlog.h"
#include "rules/ring.h"

static int set_in_range(const char *text, const struct kernel_param *kp)
{
	struct qperr_param *param = kp->arg;
	unsigned int value;

	if (!text || kstrtouint(text, 0, &value) || value < param->min || value > param->max) {
		pr_err("%s must be a number from %u to %u\n", kp->name, param->min, param->max);
		return -EINVAL;
	}
	WRITE_ONCE(param->value, value);
	qperr_backlog_limits_changed();
	return 0;
}

static int get_value(char *buffer, const struct kernel_param *kp)
{
	const struct qperr_param *param = kp->arg;

	return scnprintf(buffer, PAGE_SIZE, "%u\n", READ_ONCE(param->value));
}

static const struct kernel_param_ops range_ops = { .set = set_in_range, .get = get_value };

#define RANGE_PARAM(name, initial, min, max, description)              \
	struct qperr_param qperr_param_##name = { initial, min, max }; \
	module_param_cb(name, &range_ops, &qperr_param_##name, 0644);  \
	MODULE_PARM_DESC(name, description " (" #min " to " #max ", default " #initial ")")

static_assert(QPERR_MAX_RING_SIZE == 256);
RANGE_PARAM(ring_size, 16, 4, 256, "Events kept for each new QP");
RANGE_PARAM(max_failed, 4096, 1, 65536, "Failed records kept");
RANGE_PARAM(max_closed, 256, 0, 65536, "Cleanly closed records kept");
RANGE_PARAM(max_live_files, 4096, 0, 1048576, "Live QPs with a file, on each device");
RANGE_PARAM(storm_gap, 10, 1, 3600, "Seconds without a failure that end a storm");
RANGE_PARAM(query, 1, 0, 1, "Query a QP just before its teardown");
RANGE_PARAM(query_slow_ms, 500, 1, 60000, "Milliseconds that make a query slow");
RANGE_PARAM(query_pause, 30, 1, 3600, "Seconds without queries after a slow or failed one");
