/* SPDX-License-Identifier: GPL-2.0 */
/* All that the companion asks of an adapter. hardware.c has the real one, and the tests a fake. */
#ifndef RDMA_QPERR_MLX5_ADAPTER_H
#define RDMA_QPERR_MLX5_ADAPTER_H

#include <linux/mlx5/driver.h>
#include <rdma/ib_verbs.h>

struct qperr_adapter;

extern const enum rdma_driver_id qperr_adapter_driver;

/* Returns NULL if @ibdev has none. It is valid for as long as the device has clients. */
struct qperr_adapter *qperr_adapter_of(struct ib_device *ibdev);
const void *qperr_adapter_capabilities(struct qperr_adapter *adapter);
bool qperr_adapter_is_dead(struct qperr_adapter *adapter);
/* Sleeps. If the firmware answered, @out has its status, whatever the result. */
int qperr_adapter_command(struct qperr_adapter *adapter, void *in, int in_size, void *out,
			  int out_size);
/* The notifier runs in the interrupt, with a struct mlx5_eqe. */
int qperr_adapter_listen(struct qperr_adapter *adapter, struct mlx5_nb *listener);
void qperr_adapter_stop_listening(struct qperr_adapter *adapter, struct mlx5_nb *listener);
u32 qperr_adapter_cq_number(const struct ib_cq *cq);

#endif
