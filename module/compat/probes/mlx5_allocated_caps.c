// SPDX-License-Identifier: GPL-2.0
/* From Linux 5.15, each page of capabilities is allocated. */
#include <linux/mlx5/driver.h>

static_assert(sizeof(((struct mlx5_core_dev *)NULL)->caps.hca[0]->cur) > 0);
