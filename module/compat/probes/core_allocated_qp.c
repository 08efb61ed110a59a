// SPDX-License-Identifier: GPL-2.0
/* Commit 514aee660df4 ("RDMA: Globally allocate and release QP memory") */
#include <rdma/ib_verbs.h>

static_assert(__same_type(((struct ib_device *)NULL)->ops.create_qp,
			  int (*)(struct ib_qp *, struct ib_qp_init_attr *, struct ib_udata *)));
