/* SPDX-License-Identifier: GPL-2.0 */
/* The companion's state for one RDMA device. */
#ifndef RDMA_QPERR_MLX5_COMPANION_H
#define RDMA_QPERR_MLX5_COMPANION_H

#include "mlx5/adapter.h"
#include "rdma_qperr_provider.h"

struct qperr_mlx5 {
	struct qperr_adapter *adapter;
	struct qperr_device *recorder;
	struct mlx5_nb listener;
};

int qperr_mlx5_query(void *context, u32 qpn, struct rdma_qperr_syndrome *answer);
int qperr_mlx5_event(struct notifier_block *block, unsigned long type, void *data);

#endif
