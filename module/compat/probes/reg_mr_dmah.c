// SPDX-License-Identifier: GPL-2.0
/* Linux 6.17 registers memory with a DMA handle */
#include <rdma/ib_verbs.h>

static_assert(__same_type(((struct ib_device *)NULL)->ops.reg_user_mr,
			  struct ib_mr *(*)(struct ib_pd *, u64, u64, u64, int, struct ib_dmah *,
					    struct ib_udata *)));
