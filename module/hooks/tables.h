/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks of each source of events, which main.c hands to probe/. */
#ifndef RDMA_QPERR_HOOKS_TABLES_H
#define RDMA_QPERR_HOOKS_TABLES_H

#include "probe/hook.h"

extern struct qperr_hook qperr_uverbs_hooks[];
extern struct qperr_hook qperr_refusal_hooks[];
extern struct qperr_hook qperr_rdma_cm_hooks[];
extern struct qperr_hook qperr_ib_cm_hooks[];
extern struct qperr_hook qperr_iser_hooks[];
extern struct qperr_hook qperr_nvme_hooks[];
extern struct qperr_hook qperr_nfs_hooks[];
extern struct qperr_hook qperr_signal_hooks[];
extern struct qperr_hook qperr_bnxt_re_hooks[];
extern struct qperr_hook qperr_irdma_hooks[];
extern struct qperr_hook qperr_rxe_hooks[];
extern struct qperr_hook qperr_siw_hooks[];

#endif
