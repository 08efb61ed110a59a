/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one rule for all that is bounded, in the module and in the tool: when there
 * is too much, the holder with the greatest weight loses its least useful item.
 * The kernel is one holder, and each uid another.
 */
#ifndef RDMA_QPERR_CODES_SHARE_H
#define RDMA_QPERR_CODES_SHARE_H

/* (uid_t)-1 is no user's. */
#define QPERR_KERNEL_HOLDER 0xffffffffU

/* @age is that item's, in seconds. Each day of it counts the holder's items once more. */
static inline unsigned long long qperr_share_weight(unsigned int items, unsigned int age)
{
	return items * (age + 86400ULL);
}

#endif
