/* SPDX-License-Identifier: GPL-2.0 */
/* mlx5_core's interfaces that differ between kernels. */
#ifndef RDMA_QPERR_COMPAT_MLX5_CORE_H
#define RDMA_QPERR_COMPAT_MLX5_CORE_H

#include <linux/mlx5/cq.h>
#include <linux/mlx5/driver.h>
#include <rdma/ib_verbs.h>

#include "compat/features.h"

/* The start of struct mlx5_ib_cq. */
struct qperr_mlx5_cq {
	struct ib_cq ibcq;
	struct mlx5_core_cq core;
};

static inline const void *qperr_mlx5_general_caps(struct mlx5_core_dev *mdev)
{
#ifdef HAVE_MLX5_ALLOCATED_CAPS
	return mdev->caps.hca[MLX5_CAP_GENERAL]->cur;
#else
	return mdev->caps.hca_cur[MLX5_CAP_GENERAL];
#endif
}

/* The function through which DEVX makes and moves a QP. */
#ifdef HAVE_MLX5_CMD_DO
#define QPERR_MLX5_DEVX_CALL "mlx5_cmd_do"
#else
#define QPERR_MLX5_DEVX_CALL "mlx5_cmd_exec"
#endif

/* Quietly where the kernel can: asking for a QP that has just gone is no error. */
static inline int qperr_mlx5_command(struct mlx5_core_dev *mdev, void *in, int in_size, void *out,
				     int out_size)
{
#ifdef HAVE_MLX5_CMD_DO
	return mlx5_cmd_do(mdev, in, in_size, out, out_size);
#else
	return mlx5_cmd_exec(mdev, in, in_size, out, out_size);
#endif
}

#ifdef HAVE_MLX5_AUXILIARY_DEVICE
static inline int qperr_mlx5_take_from_child(struct device *child, void *found)
{
	if (!str_has_prefix(dev_name(child), "mlx5_core.rdma"))
		return 0;
	*(struct mlx5_core_dev **)found = container_of(child, struct mlx5_adev, adev.dev)->mdev;
	return 1;
}
#endif

/* A sub-function has no driver data, but like every function it has an auxiliary child. */
static inline struct mlx5_core_dev *qperr_mlx5_core_of(struct device *parent)
{
	struct mlx5_core_dev *mdev = dev_is_pci(parent) ? dev_get_drvdata(parent) : NULL;

#ifdef HAVE_MLX5_AUXILIARY_DEVICE
	if (!mdev)
		device_for_each_child(parent, &mdev, qperr_mlx5_take_from_child);
#endif
	return mdev && mdev->device == parent ? mdev : NULL;
}

#endif
