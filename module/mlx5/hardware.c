// SPDX-License-Identifier: GPL-2.0
/* The adapter, through mlx5_core. Nothing here has run on one. */
#include <linux/module.h>

#include "compat/mlx5_core.h"
#include "mlx5/adapter.h"

const enum rdma_driver_id qperr_adapter_driver = RDMA_DRIVER_MLX5;

/* The name that our udev rule asks for when such a device appears. */
MODULE_ALIAS("rdma_qperr-mlx5");

static struct mlx5_core_dev *core(struct qperr_adapter *adapter)
{
	return (void *)adapter;
}

struct qperr_adapter *qperr_adapter_of(struct ib_device *ibdev)
{
	return ibdev->dev.parent ? (void *)qperr_mlx5_core_of(ibdev->dev.parent) : NULL;
}

const void *qperr_adapter_capabilities(struct qperr_adapter *adapter)
{
	return qperr_mlx5_general_caps(core(adapter));
}

bool qperr_adapter_is_dead(struct qperr_adapter *adapter)
{
	struct mlx5_core_dev *mdev = core(adapter);

	return READ_ONCE(mdev->state) == MLX5_DEVICE_STATE_INTERNAL_ERROR ||
	       pci_channel_offline(mdev->pdev);
}

int qperr_adapter_command(struct qperr_adapter *adapter, void *in, int in_size, void *out,
			  int out_size)
{
	return qperr_mlx5_command(core(adapter), in, in_size, out, out_size);
}

int qperr_adapter_listen(struct qperr_adapter *adapter, struct mlx5_nb *listener)
{
	return mlx5_eq_notifier_register(core(adapter), listener);
}

void qperr_adapter_stop_listening(struct qperr_adapter *adapter, struct mlx5_nb *listener)
{
	mlx5_eq_notifier_unregister(core(adapter), listener);
}

u32 qperr_adapter_cq_number(const struct ib_cq *cq)
{
	return container_of(cq, struct qperr_mlx5_cq, ibcq)->core.cqn;
}
