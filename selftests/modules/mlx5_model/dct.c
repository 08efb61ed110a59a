// SPDX-License-Identifier: GPL-2.0
/* DC targets, so that a DC initiator has someone to answer it. Each is kept as a QP in RTR. */
#include "model.h"

#define TAKE(field, from) MLX5_SET(qpc, qp->context, field, MLX5_GET(dctc, dctc, from))

u8 create_dct(struct command *cmd)
{
	void *dctc = MLX5_ADDR_OF(create_dct_in, cmd->in, dct_context_entry);
	struct qp *qp = kzalloc(sizeof(*qp), GFP_KERNEL);

	if (!qp)
		return MLX5_CMD_STAT_NO_RES_ERR;
	qp->adapter = cmd->adapter;
	qp->type = MLX5_QP_ST_DCT;
	qp->state = MLX5_QP_STATE_RTR;
	TAKE(pd, pd);
	TAKE(cqn_rcv, cqn);
	TAKE(srqn_rmpn_xrqn, srqn_xrqn);
	TAKE(user_index, user_index);
	TAKE(counter_set_id, counter_set_id);
	TAKE(min_rnr_nak, min_rnr_nak);
	TAKE(rre, rre);
	TAKE(rwe, rwe);
	MLX5_SET(qpc, qp->context, rq_type, MLX5_SRQ_RQ);
	MLX5_SET64(qpc, qp->context, dc_access_key, MLX5_GET64(dctc, dctc, dc_access_key));
	list_add_tail(&qp->node, &cmd->adapter->qps);
	return object_add(cmd, OBJECT_QP, qp, &qp->number);
}

/* The driver waits for the event before it destroys the target. */
u8 drain_dct(struct command *cmd)
{
	struct qp *qp = object_find(cmd->adapter, OBJECT_QP, command_object(cmd));
	struct mlx5_eqe eqe = { .type = MLX5_EVENT_TYPE_DCT_DRAINED };

	if (!qp || qp->type != MLX5_QP_ST_DCT)
		return MLX5_CMD_STAT_BAD_RES_ERR;
	qp->state = MLX5_QP_STATE_RST;
	eqe.data.dct.dctn = cpu_to_be32(qp->number);
	event_post(cmd->adapter, &eqe);
	return MLX5_CMD_STAT_OK;
}
