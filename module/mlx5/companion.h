/* SPDX-License-Identifier: GPL-2.0 */
/* The companion's state for one RDMA device. */
#ifndef RDMA_QPERR_MLX5_COMPANION_H
#define RDMA_QPERR_MLX5_COMPANION_H

#include "compat/mlx5_core.h"
#include "rdma_qperr_provider.h"

#define QPERR_MLX5_NUMBER_MASK 0xffffff

struct qperr_mlx5 {
	struct list_head link;
	struct mlx5_core_dev *adapter;
	struct qperr_device *recorder;
	struct mlx5_nb listener;
	struct notifier_block reset_listener;
	bool listens; /* for its adapter, which a sub-device shares */
};

/* main.c. Under rcu_read_lock(). Returns the one that listens, or NULL. */
struct qperr_mlx5 *qperr_mlx5_of(const struct mlx5_core_dev *adapter);

/* context.c */
void qperr_mlx5_read_context(struct mlx5_core_dev *adapter, const void *qpc,
			     struct ib_qp_attr *attr);
enum ib_qp_type qperr_mlx5_qp_type(const void *qpc);
u32 qperr_mlx5_send_depth(const void *qpc);
u32 qperr_mlx5_counter_set(struct mlx5_core_dev *adapter, const void *qpc);

/* query.c */
int qperr_mlx5_query(void *context, u32 qpn, struct rdma_qperr_syndrome *answer);
int qperr_mlx5_read_counters(void *context, u32 set, struct rdma_qperr_counters *counters);

/* events.c */
int qperr_mlx5_event(struct notifier_block *block, unsigned long type, void *data);
int qperr_mlx5_driver_event(struct notifier_block *block, unsigned long type, void *data);

/* devx.c. Attaching returns NULL, or else why it could not. */
const char *qperr_mlx5_devx_attach(void);
void qperr_mlx5_devx_detach(void);
unsigned long qperr_mlx5_devx_missed(void);

#endif
