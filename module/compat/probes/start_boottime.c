// SPDX-License-Identifier: GPL-2.0
/* Linux 5.5 renamed real_start_time, which RHEL 8 still has. */
#include <linux/sched.h>

static_assert(sizeof(((struct task_struct *)NULL)->start_boottime) > 0);
