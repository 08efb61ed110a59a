/* SPDX-License-Identifier: GPL-2.0 */
/* The prototypes of the operations that make a CQ or register memory. */
#ifndef RDMA_QPERR_COMPAT_ALLOCATING_OPS_H
#define RDMA_QPERR_COMPAT_ALLOCATING_OPS_H

#include <rdma/ib_verbs.h>

#include "compat/features.h"

#ifdef HAVE_CREATE_CQ_BUNDLE
#define qperr_create_cq_data struct uverbs_attr_bundle
#else
#define qperr_create_cq_data struct ib_udata
#endif

#ifdef HAVE_REG_DMABUF_UDATA
#define qperr_reg_dmabuf_data struct ib_udata
#else
#define qperr_reg_dmabuf_data struct uverbs_attr_bundle
#endif

/*
 * Both ways to register memory gained an argument before their last.
 * checkpatch: ignore COMPLEX_MACRO, since these are lists of arguments.
 */
#ifdef HAVE_REG_MR_DMAH
#define QPERR_DMAH_AND(...) struct ib_dmah *dmah, __VA_ARGS__
#define QPERR_PASS_DMAH_AND(...) dmah, __VA_ARGS__
#else
#define QPERR_DMAH_AND(...) __VA_ARGS__
#define QPERR_PASS_DMAH_AND(...) __VA_ARGS__
#endif

#ifdef HAVE_CREATE_USER_CQ
#define QPERR_IF_CREATE_USER_CQ(...) __VA_ARGS__
#else
#define QPERR_IF_CREATE_USER_CQ(...)
#endif

#ifdef HAVE_REG_DMABUF
#define QPERR_IF_REG_DMABUF(...) __VA_ARGS__
#else
#define QPERR_IF_REG_DMABUF(...)
#endif

#endif
