// SPDX-License-Identifier: GPL-2.0
/* Until Linux 6.12, that operation ends in a udata */
#include <rdma/ib_verbs.h>

static_assert(__same_type(((struct ib_device *)NULL)->ops.reg_user_mr_dmabuf,
			  struct ib_mr *(*)(struct ib_pd *, u64, u64, u64, int, int,
					    struct ib_udata *)));
