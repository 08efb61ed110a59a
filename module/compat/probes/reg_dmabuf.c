// SPDX-License-Identifier: GPL-2.0
/* Linux 5.12 can register a dma-buf */
#include <rdma/ib_verbs.h>

static_assert(sizeof_field(struct ib_device, ops.reg_user_mr_dmabuf));
