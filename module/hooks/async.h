/* SPDX-License-Identifier: GPL-2.0 */
/* The asynchronous events that drivers hand to a QP's, CQ's or SRQ's own handler. */
#ifndef RDMA_QPERR_HOOKS_ASYNC_H
#define RDMA_QPERR_HOOKS_ASYNC_H

#include <rdma/ib_verbs.h>

/* In any context. The first is for a callback that takes a struct ib_event first. */
void qperr_async_watch_handler(const void *function);
void qperr_async_cq_error(struct ib_cq *cq);

#endif
