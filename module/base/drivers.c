// SPDX-License-Identifier: GPL-2.0
#include "base/drivers.h"

static const struct qperr_driver drivers[] = {
	[RDMA_DRIVER_MLX5] = { "mlx5", .watch = QPERR_WATCH_STATE },
	[RDMA_DRIVER_MLX4] = { "mlx4", .watch = QPERR_WATCH_STATE },
	[RDMA_DRIVER_CXGB4] = { "cxgb4" },
	[RDMA_DRIVER_MTHCA] = { "mthca" },
	[RDMA_DRIVER_BNXT_RE] = { "bnxt_re" },
	/* A query moves the QP to the state that it finds. */
	[RDMA_DRIVER_OCRDMA] = { "ocrdma", .query_is_unsafe = true },
	/* Once a query has found a QP in SQE, it refuses every move. An RC QP is never there. */
	[RDMA_DRIVER_HNS] = { "hns", .watch = QPERR_WATCH_STATE, .query_is_for_rc_only = true },
	[RDMA_DRIVER_QEDR] = { "qedr", .watch = QPERR_WATCH_STATE, .srq_error_means_empty = true },
	/*
	 * irdma has this id too. Its query gives the first PSNs for ever, the P_Key
	 * in place of its index, and no address or timers.
	 */
	[RDMA_DRIVER_I40IW] = { .query_mask = IB_QP_STATE | IB_QP_CAP | IB_QP_PORT |
					      IB_QP_PATH_MTU | IB_QP_DEST_QPN | IB_QP_RETRY_CNT |
					      IB_QP_RNR_RETRY },
	[RDMA_DRIVER_RXE] = { "rxe", .watch = QPERR_WATCH_SEND_RING, .software = true },
	[RDMA_DRIVER_HFI1] = { "hfi1" },
	[RDMA_DRIVER_EFA] = { "efa", .query_mask = IB_QP_STATE | IB_QP_CAP },
	/* Older siw never reports a state, and follows a netdev pointer that may be gone. */
	[RDMA_DRIVER_SIW] = { "siw", .watch = QPERR_WATCH_SOCKET, .software = true,
			      .query_is_unsafe = true },
};

const struct qperr_driver *qperr_driver_find(enum rdma_driver_id id)
{
	return &drivers[id < ARRAY_SIZE(drivers) ? id : RDMA_DRIVER_UNKNOWN];
}
