// SPDX-License-Identifier: GPL-2.0
/* From Linux 5.11, mlx5_ib binds to an auxiliary device. */
#include <linux/mlx5/driver.h>

static_assert(sizeof(struct mlx5_adev) > 0);
