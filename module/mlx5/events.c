// SPDX-License-Identifier: GPL-2.0
/* The adapter's event queue, which needs no handler on a QP or CQ. Runs in the interrupt. */
#include "mlx5/companion.h"

static void cq_error(struct qperr_mlx5 *mlx5, const struct mlx5_eqe_cq_err *error)
{
	enum rdma_qperr_cq_fault fault = RDMA_QPERR_CQ_UNSPECIFIED;

	if (error->syndrome == MLX5_CQ_ERROR_SYNDROME_CQ_OVERRUN)
		fault = RDMA_QPERR_CQ_OVERRUN;
	else if (error->syndrome == MLX5_CQ_ERROR_SYNDROME_CQ_ACCESS_VIOLATION_ERROR)
		fault = RDMA_QPERR_CQ_ACCESS_VIOLATION;
	rdma_qperr_report_cq_error(mlx5->recorder, be32_to_cpu(error->cqn) & QPERR_MLX5_NUMBER_MASK,
				   fault, error->syndrome);
}

static void qp_event(struct qperr_mlx5 *mlx5, const struct mlx5_eqe_qp_srq *event,
		     enum ib_event_type type)
{
	/* Bare send and receive queues raise the same events, with numbers of their own. */
	if (event->type == MLX5_EVENT_QUEUE_TYPE_QP)
		rdma_qperr_report_qp_event(mlx5->recorder,
					   be32_to_cpu(event->qp_srq_n) & QPERR_MLX5_NUMBER_MASK,
					   type);
}

int qperr_mlx5_event(struct notifier_block *block, unsigned long type, void *data)
{
	struct qperr_mlx5 *mlx5 = container_of(block, struct qperr_mlx5, listener.nb);
	const struct mlx5_eqe *eqe = data;

	switch (type) {
	case MLX5_EVENT_TYPE_CQ_ERROR:
		cq_error(mlx5, &eqe->data.cq_err);
		break;
	case MLX5_EVENT_TYPE_WQ_CATAS_ERROR:
		qp_event(mlx5, &eqe->data.qp_srq, IB_EVENT_QP_FATAL);
		break;
	case MLX5_EVENT_TYPE_WQ_INVAL_REQ_ERROR:
		qp_event(mlx5, &eqe->data.qp_srq, IB_EVENT_QP_REQ_ERR);
		break;
	case MLX5_EVENT_TYPE_WQ_ACCESS_ERROR:
		qp_event(mlx5, &eqe->data.qp_srq, IB_EVENT_QP_ACCESS_ERR);
		break;
	case MLX5_EVENT_TYPE_SRQ_LAST_WQE:
		qp_event(mlx5, &eqe->data.qp_srq, IB_EVENT_QP_LAST_WQE_REACHED);
		break;
	case MLX5_EVENT_TYPE_PATH_MIG_FAILED:
		qp_event(mlx5, &eqe->data.qp_srq, IB_EVENT_PATH_MIG_ERR);
		break;
	}
	/* The driver's own listeners must run too. */
	return NOTIFY_DONE;
}

/*
 * The driver raises one event for a fault and for a firmware reset that was asked
 * for. It stops its health poll before the latter, and forces the error state.
 */
int qperr_mlx5_driver_event(struct notifier_block *block, unsigned long type, void *data)
{
	struct qperr_mlx5 *mlx5 = container_of(block, struct qperr_mlx5, reset_listener);
	struct mlx5_core_dev *adapter = mlx5->adapter;

	if (type == MLX5_DEV_EVENT_SYS_ERROR)
		rdma_qperr_report_reset(mlx5->recorder,
					adapter->state == MLX5_DEVICE_STATE_INTERNAL_ERROR &&
						!adapter->priv.health.fatal_error &&
						!pci_channel_offline(adapter->pdev));
	return NOTIFY_DONE;
}
