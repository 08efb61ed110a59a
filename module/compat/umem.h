/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that pin a process's memory for an adapter. Each takes the device first. */
#ifndef RDMA_QPERR_COMPAT_UMEM_H
#define RDMA_QPERR_COMPAT_UMEM_H

#include "compat/features.h"

/* The positions are those of the address, which the size follows. */
#ifdef HAVE_UMEM_GET_ATTR
#define QPERR_PIN_MODULE NULL
#define QPERR_PIN "ib_umem_get_attr_or_va"
#define QPERR_PIN_POSITION 3
#define QPERR_OTHER_PIN "ib_umem_get_cq_buf_or_va"
#define QPERR_OTHER_PIN_POSITION 2
#else
#define QPERR_PIN_MODULE "ib_uverbs"
#define QPERR_PIN "ib_umem_get"
#define QPERR_PIN_POSITION 1
/* OFED's and Ubuntu's, for memory that may be a GPU's. */
#define QPERR_OTHER_PIN "ib_umem_get_peer"
#define QPERR_OTHER_PIN_POSITION 1
#endif

#endif
