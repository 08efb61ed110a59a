/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Kprobes on callbacks, whose addresses we learn from the objects that have
 * them. A probe leaves nothing in the object to undo when we unload.
 */
#ifndef RDMA_QPERR_PROBE_BY_ADDRESS_H
#define RDMA_QPERR_PROBE_BY_ADDRESS_H

#include <linux/kprobes.h>

/* In any context, while the object keeps @function's module loaded. The worker attaches it. */
void qperr_learn(const void *function, kprobe_pre_handler_t on_entry);

/* These sleep. */
void qperr_learnt_attach_now(void);
void qperr_learnt_detach(void);
void qperr_learnt_module_going(const struct module *mod);
unsigned long qperr_learnt_missed(void);
ssize_t qperr_learnt_show(char *page);

#endif
