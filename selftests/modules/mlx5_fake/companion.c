// SPDX-License-Identifier: GPL-2.0
/* The real companion, all but its hardware.c. */
#include "mlx5/events.c"
#include "mlx5/main.c"
#include "mlx5/query.c"
