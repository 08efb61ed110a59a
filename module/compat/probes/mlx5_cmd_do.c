// SPDX-License-Identifier: GPL-2.0
/* A firmware command whose failure the driver does not log. */
#include <linux/mlx5/driver.h>

static_assert(sizeof(mlx5_cmd_do(NULL, NULL, 0, NULL, 0)) > 0);
