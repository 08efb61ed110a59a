// SPDX-License-Identifier: GPL-2.0
/* Linux 6.11 hands create_cq all of the attributes */
#include <rdma/ib_verbs.h>

static_assert(__same_type(((struct ib_device *)NULL)->ops.create_cq,
			  int (*)(struct ib_cq *, const struct ib_cq_init_attr *,
				  struct uverbs_attr_bundle *)));
