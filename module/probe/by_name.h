/* SPDX-License-Identifier: GPL-2.0 */
/* Kprobes on functions that we know by name. They follow their modules in and out. */
#ifndef RDMA_QPERR_PROBE_BY_NAME_H
#define RDMA_QPERR_PROBE_BY_NAME_H

#include <rdma/ib_verbs.h>

struct module;

void qperr_named_attach(void);
void qperr_named_detach(void);
void qperr_named_exit(void);
void qperr_named_module_live(struct module *mod);
void qperr_named_module_going(struct module *mod);

/* The first may sleep, and returns with the driver's probes for processes armed. */
void qperr_named_user_qp_added(enum rdma_driver_id driver);
void qperr_named_user_qp_removed(enum rdma_driver_id driver);

unsigned long qperr_named_missed(void);

#endif
