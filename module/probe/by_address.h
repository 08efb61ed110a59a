/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Kprobes on callbacks, whose addresses we learn from the objects that have
 * them. A probe leaves nothing in the object to undo when we unload.
 */
#ifndef RDMA_QPERR_PROBE_BY_ADDRESS_H
#define RDMA_QPERR_PROBE_BY_ADDRESS_H

#include <linux/kprobes.h>

/* In any context, while the object keeps @function's module loaded. The worker attaches it. */
void qperr_by_address_add(const void *function, kprobe_pre_handler_t on_entry);

void qperr_by_address_attach_now(void);
void qperr_by_address_detach(void);
void qperr_by_address_module_going(const struct module *mod);
unsigned long qperr_by_address_missed(void);
ssize_t qperr_by_address_show(char *page);

#endif
