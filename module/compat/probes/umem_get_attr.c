// SPDX-License-Identifier: GPL-2.0
/* ib_umem_get() gave way to functions that take an attribute, in ib_core */
#include <rdma/ib_umem.h>

extern typeof(ib_umem_get_attr_or_va) *probe;
