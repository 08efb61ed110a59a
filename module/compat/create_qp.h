/* SPDX-License-Identifier: GPL-2.0 */
/* create_qp has two prototypes: older drivers allocate the QP and return it. */
#ifndef RDMA_QPERR_COMPAT_CREATE_QP_H
#define RDMA_QPERR_COMPAT_CREATE_QP_H

#include <rdma/ib_verbs.h>

#include "compat/features.h"

#ifdef HAVE_CORE_ALLOCATED_QP
#define qperr_create_target struct ib_qp
#define qperr_create_result int

static inline struct ib_pd *qperr_create_pd(struct ib_qp *target)
{
	return target->pd;
}

static inline struct ib_qp *qperr_created_qp(struct ib_qp *target, int result)
{
	return result ? NULL : target;
}

static inline int qperr_create_error(int result)
{
	return result;
}
#else
#define qperr_create_target struct ib_pd
#define qperr_create_result struct ib_qp *

static inline struct ib_pd *qperr_create_pd(struct ib_pd *target)
{
	return target;
}

static inline struct ib_qp *qperr_created_qp(struct ib_pd *target, struct ib_qp *result)
{
	return IS_ERR(result) ? NULL : result;
}

static inline int qperr_create_error(struct ib_qp *result)
{
	return PTR_ERR_OR_ZERO(result);
}
#endif

/* An XRC target has no PD, so older kernels name its device only through the XRC domain. */
static inline struct ib_device *qperr_create_device(qperr_create_target *target,
						    const struct ib_qp_init_attr *init)
{
	return target ? target->device : init->xrcd->device;
}

#endif
