// SPDX-License-Identifier: GPL-2.0
/* A QP's context, as commands and queries carry it, in the words of verbs. */
#include <linux/mlx5/qp.h>

#include "mlx5/companion.h"

#define DSCP_SHIFT 2

static enum ib_qp_state state_of(const void *qpc)
{
	switch (MLX5_GET(qpc, qpc, state)) {
	case MLX5_QP_STATE_RST:
		return IB_QPS_RESET;
	case MLX5_QP_STATE_INIT:
		return IB_QPS_INIT;
	case MLX5_QP_STATE_RTR:
		return IB_QPS_RTR;
	case MLX5_QP_STATE_RTS:
		return IB_QPS_RTS;
	case MLX5_QP_STATE_SQER:
		return IB_QPS_SQE;
	case MLX5_QP_STATE_ERR:
		return IB_QPS_ERR;
	default:
		/* Drained, draining, or suspended for a migration: none is a failure. */
		return IB_QPS_SQD;
	}
}

enum ib_qp_type qperr_mlx5_qp_type(const void *qpc)
{
	switch (MLX5_GET(qpc, qpc, st)) {
	case MLX5_QP_ST_RC:
		return IB_QPT_RC;
	case MLX5_QP_ST_UC:
		return IB_QPT_UC;
	case MLX5_QP_ST_UD:
		return IB_QPT_UD;
	case MLX5_QP_ST_XRC:
		return MLX5_GET(qpc, qpc, no_sq) ? IB_QPT_XRC_TGT : IB_QPT_XRC_INI;
	default:
		/* As verbs names a DC initiator. */
		return IB_QPT_DRIVER;
	}
}

/* In basic blocks, of which a small request takes one. */
u32 qperr_mlx5_send_depth(const void *qpc)
{
	return MLX5_GET(qpc, qpc, no_sq) ? 0 : BIT(MLX5_GET(qpc, qpc, log_sq_size));
}

/* Without the capability, a set has no counter that shows a failure. */
u32 qperr_mlx5_counter_set(struct mlx5_core_dev *adapter, const void *qpc)
{
	const void *caps = qperr_mlx5_general_caps(adapter);

	return MLX5_GET(cmd_hca_cap, caps, enhanced_error_q_counters) ?
		       MLX5_GET(qpc, qpc, counter_set_id) :
		       0;
}

static void read_address(const void *path, bool roce, struct rdma_ah_attr *ah)
{
	u8 traffic_class = MLX5_GET(ads, path, tclass);

	ah->type = roce ? RDMA_AH_ATTR_TYPE_ROCE : RDMA_AH_ATTR_TYPE_IB;
	rdma_ah_set_sl(ah, MLX5_GET(ads, path, sl));
	rdma_ah_set_dlid(ah, MLX5_GET(ads, path, rlid));
	if (!roce && !MLX5_GET(ads, path, grh))
		return;
	if (roce && !traffic_class)
		traffic_class = MLX5_GET(ads, path, dscp) << DSCP_SHIFT;
	rdma_ah_set_grh(ah, NULL, 0, MLX5_GET(ads, path, src_addr_index), 0, traffic_class);
	memcpy(&ah->grh.dgid, MLX5_ADDR_OF(ads, path, rgid_rip), sizeof(ah->grh.dgid));
}

/* @attr is zeroed. */
void qperr_mlx5_read_context(struct mlx5_core_dev *adapter, const void *qpc,
			     struct ib_qp_attr *attr)
{
	const void *path = MLX5_ADDR_OF(qpc, qpc, primary_address_path);
	const void *caps = qperr_mlx5_general_caps(adapter);

	attr->qp_state = state_of(qpc);
	attr->port_num = MLX5_GET(ads, path, vhca_port_num);
	attr->pkey_index = MLX5_GET(ads, path, pkey_index);
	attr->path_mtu = MLX5_GET(qpc, qpc, mtu);
	attr->dest_qp_num = MLX5_GET(qpc, qpc, remote_qpn);
	attr->sq_psn = MLX5_GET(qpc, qpc, next_send_psn);
	attr->rq_psn = MLX5_GET(qpc, qpc, next_rcv_psn);
	attr->timeout = MLX5_GET(ads, path, ack_timeout);
	attr->retry_cnt = MLX5_GET(qpc, qpc, retry_count);
	attr->rnr_retry = MLX5_GET(qpc, qpc, rnr_retry);
	attr->min_rnr_timer = MLX5_GET(qpc, qpc, min_rnr_nak);
	attr->cap.max_send_wr = qperr_mlx5_send_depth(qpc);
	read_address(path, MLX5_GET(cmd_hca_cap, caps, port_type) == MLX5_CAP_PORT_TYPE_ETH,
		     &attr->ah_attr);
}
