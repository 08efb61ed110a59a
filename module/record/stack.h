/* SPDX-License-Identifier: GPL-2.0 */
/* Call stacks of teardowns. They are kept as names, which outlive the modules they are in. */
#ifndef RDMA_QPERR_RECORD_STACK_H
#define RDMA_QPERR_RECORD_STACK_H

#include <linux/refcount.h>

struct qperr_stack;
struct qperr_ulp;

struct qperr_stack_meaning {
	const struct qperr_ulp *recovering;
	const char *recovery_function;
};

/* @meaning is filled in even if the stack cannot be kept and NULL is returned. */
struct qperr_stack *qperr_stack_take(struct qperr_stack_meaning *meaning);
void qperr_stack_forget_all(void);

/* These accept NULL. */
struct qperr_stack *qperr_stack_get(struct qperr_stack *stack);
void qperr_stack_put(struct qperr_stack *stack);
const char *qperr_stack_text(const struct qperr_stack *stack);

#endif
