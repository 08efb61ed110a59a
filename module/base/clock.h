/* SPDX-License-Identifier: GPL-2.0 */
/* Times, in nanoseconds on the monotonic clock. */
#ifndef RDMA_QPERR_BASE_CLOCK_H
#define RDMA_QPERR_BASE_CLOCK_H

#include <linux/math64.h>
#include <linux/ktime.h>

/* A repeat after a longer silence is news, and gets a record or a device event of its own. */
#define QPERR_FOLD_WINDOW_NS (600ULL * NSEC_PER_SEC)

static inline u64 qperr_now(void)
{
	return ktime_get_ns();
}

static inline u32 qperr_seconds(u64 time)
{
	return div_u64(time, NSEC_PER_SEC);
}

/* Added to a qperr_now() time, gives the wall time. */
static inline s64 qperr_wall_offset(void)
{
	return ktime_to_ns(ktime_mono_to_real(0));
}

#endif
