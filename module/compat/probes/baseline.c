// SPDX-License-Identifier: GPL-2.0
/* Compiles on every kernel that has RDMA at all. */
#include <rdma/ib_verbs.h>

static_assert(sizeof(struct ib_device) > 0);
