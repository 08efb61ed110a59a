/* SPDX-License-Identifier: GPL-2.0 */
/* What a device keeps for capture/sweep.c and capture/counters.c. */
#ifndef RDMA_QPERR_DEVICE_SWEEP_STATE_H
#define RDMA_QPERR_DEVICE_SWEEP_STATE_H

#include <linux/spinlock.h>
#include <linux/workqueue.h>

#include "rdma_qperr_provider.h"

/* The QPs of any further set are asked as if they fed none. */
#define QPERR_COUNTER_SETS 8

/* The counters had one value at every read from @since to @until. */
struct qperr_quiet_time {
	u64 since; /* 0 before the first read */
	u64 until;
};

struct qperr_counter_set {
	u32 id;
	unsigned int users;
	struct rdma_qperr_counters value;
	u32 new_failures; /* between the two times */
	struct qperr_quiet_time quiet;
	struct qperr_quiet_time before;
	/* A QP of the set failed between these, so the next read must show a change. */
	struct qperr_quiet_time witness;
};

struct qperr_error_counters {
	raw_spinlock_t lock;
	struct qperr_counter_set sets[QPERR_COUNTER_SETS];
	struct list_head closes; /* that the next read will verify, or not */
	unsigned int close_count;
	u64 last_failure;
	bool distrusted;
	bool open;
};

/* A walk over the device's QPs, which is put down whenever its budget runs out. */
struct qperr_pass {
	unsigned long index;
	bool active;
};

struct qperr_sweep {
	struct delayed_work work;

	raw_spinlock_t lock;
	struct list_head requests;
	bool open;
	bool watching; /* the last round met a QP to watch, or one has come since */
	bool qps_appeared;
	bool counters_wanted;
	bool hunt_wanted;
	bool scan_wanted;
	struct qperr_pass scan;
	unsigned int scan_asked;
	unsigned int scan_unasked;

	/* The work item's own. */
	struct qperr_pass hunt;
	struct qperr_pass round;
	bool hunting_idle_qps;
	bool round_met_qp;
	unsigned int sets_left;
	u64 counters_read_at;
	u64 round_began;
	unsigned int round_ms;
};

#endif
