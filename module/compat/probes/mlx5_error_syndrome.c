// SPDX-License-Identifier: GPL-2.0
/* The QP context's extension, which 5.10 and 6.1 do not describe. */
#include <linux/mlx5/device.h>

static_assert(sizeof(struct mlx5_ifc_cqe_error_syndrome_bits) > 0);
