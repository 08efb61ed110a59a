// SPDX-License-Identifier: GPL-2.0
/* A process's CQ has an operation of its own */
#include <rdma/ib_verbs.h>

static_assert(sizeof_field(struct ib_device, ops.create_user_cq));
