/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How long our queries may delay one owner's teardown, over all its QPs and all
 * adapters. Process context.
 */
#ifndef RDMA_QPERR_DEVICE_OWNER_BUDGET_H
#define RDMA_QPERR_DEVICE_OWNER_BUDGET_H

#include "base/facts.h"

#define QPERR_OWNER_BUDGET_NS (2ULL * NSEC_PER_SEC)

struct qperr_owner_budget {
	u64 key;
	u64 left;
	u64 run_began; /* since then, the owner has done nothing but tear QPs down */
	bool exiting;
};

u64 qperr_owner_budget_key(const struct qperr_owner *owner);

/* At each step of a teardown, with @budget's key and exiting set. @created is the QP's time. */
void qperr_owner_budget_take(struct qperr_owner_budget *budget, u64 created);
void qperr_owner_budget_spend(struct qperr_owner_budget *budget, u64 duration);

#endif
