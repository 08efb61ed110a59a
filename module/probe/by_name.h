/* SPDX-License-Identifier: GPL-2.0 */
/* Kprobes on functions that we know by name. They follow their modules in and out. */
#ifndef RDMA_QPERR_PROBE_BY_NAME_H
#define RDMA_QPERR_PROBE_BY_NAME_H

#include <rdma/ib_verbs.h>

struct module;

void qperr_by_name_attach(void);
void qperr_by_name_detach(void);
void qperr_by_name_exit(void);
void qperr_by_name_module_live(struct module *mod);
void qperr_by_name_module_going(struct module *mod);

/* The first returns with the driver's probes for processes armed. */
void qperr_by_name_user_qp_added(enum rdma_driver_id driver);
void qperr_by_name_user_qp_removed(enum rdma_driver_id driver);

unsigned long qperr_by_name_missed(void);

#endif
