// SPDX-License-Identifier: GPL-2.0
/* Queue pairs: their context, and the moves between their states. */
#include "model.h"
#include "syndromes.h"

/* checkpatch: ignore MACRO_ARG_REUSE, since a field is a name. */
#define COPY(field) MLX5_SET(qpc, qp->context, field, MLX5_GET(qpc, new, field))

void free_qp(void *object)
{
	struct qp *qp = object;

	subnet_forget_qp(qp);
	list_del(&qp->node);
	kvfree(qp->ring.pages);
	kfree(qp);
}

/* One buffer holds the receive queue and then the send queue. */
static u8 map_qp(struct qp *qp, struct command *cmd)
{
	size_t size;

	if (QPC(qp, rq_type) == MLX5_NON_ZERO_RQ)
		qp->rq_size = BIT(QPC(qp, log_rq_size));
	if (!QPC(qp, no_sq))
		qp->sq_size = BIT(QPC(qp, log_sq_size));
	qp->sq_offset = qp->rq_size * MLX5_SEND_WQE_DS << QPC(qp, log_rq_stride);
	size = qp->sq_offset + qp->sq_size * MLX5_SEND_WQE_BB;

	qp->doorbell = doorbell_record(cmd, QPC(qp, dbr_umem_valid),
				       MLX5_GET(model_create_qp_in, cmd->in, dbr_umem_id),
				       MLX5_GET64(qpc, qp->context, dbr_addr));
	if (!qp->doorbell)
		return MLX5_CMD_STAT_BAD_PARAM_ERR;
	if (!size)
		return MLX5_CMD_STAT_OK;
	if (MLX5_GET(model_create_qp_in, cmd->in, wq_umem_valid))
		return buffer_from_umem(&qp->ring, cmd,
					MLX5_GET(model_create_qp_in, cmd->in, wq_umem_id),
					MLX5_GET64(model_create_qp_in, cmd->in, wq_umem_offset),
					size);
	return buffer_from_list(&qp->ring, cmd, MLX5_ADDR_OF(create_qp_in, cmd->in, pas),
				QPC(qp, log_page_size), QPC(qp, page_offset), size);
}

static bool is_modelled(const struct qp *qp)
{
	return qp_is_reliable(qp) || qp->type == MLX5_QP_ST_UD || qp->type == MLX5_QP_ST_QP0 ||
	       qp->type == MLX5_QP_ST_QP1 || qp->type == MLX5_QP_ST_REG_UMR;
}

u8 create_qp(struct command *cmd)
{
	struct qp *qp = kzalloc(sizeof(*qp), GFP_KERNEL);
	u8 status;

	if (!qp)
		return MLX5_CMD_STAT_NO_RES_ERR;
	memcpy(qp->context, MLX5_ADDR_OF(create_qp_in, cmd->in, qpc), sizeof(qp->context));
	qp->adapter = cmd->adapter;
	qp->type = QPC(qp, st);
	list_add_tail(&qp->node, &cmd->adapter->qps);
	status = is_modelled(qp) ? map_qp(qp, cmd) : MLX5_CMD_STAT_BAD_PARAM_ERR;
	if (status) {
		free_qp(qp);
		return status;
	}
	if (qp->type == MLX5_QP_ST_QP1)
		cmd->adapter->gsi = qp;
	return object_add(cmd, OBJECT_QP, qp, &qp->number);
}

void qp_event(struct qp *qp, u8 type)
{
	struct mlx5_eqe eqe = {
		.type = type,
		.data.qp_srq.type = MLX5_EVENT_QUEUE_TYPE_QP,
		.data.qp_srq.qp_srq_n = cpu_to_be32(qp->number),
	};

	event_post(qp->adapter, &eqe);
}

static void enter_error(struct qp *qp, struct syndrome error, int event)
{
	/* GUESS: a DC target outlives the requests that it refuses, and raises no event. */
	if (qp->state == MLX5_QP_STATE_ERR || qp->type == MLX5_QP_ST_DCT)
		return;
	qp->state = MLX5_QP_STATE_ERR;
	qp->error = error;
	if (event)
		qp_event(qp, event);
	/* GUESS: not for an initiator, to which the driver gives an SRQ that it never uses. */
	if (QPC(qp, rq_type) == MLX5_SRQ_RQ && qp->type != MLX5_QP_ST_DCI &&
	    qp->type != MLX5_QP_ST_XRC)
		qp_event(qp, MLX5_EVENT_TYPE_SRQ_LAST_WQE);
}

/*
 * An error that a completion reports raises no event.
 * MEASURED: the context keeps its syndrome all the same, through the flushes that follow.
 */
void qp_fail(struct qp *qp, struct syndrome error)
{
	enter_error(qp, syndrome_after_cqe ? error : (struct syndrome){}, 0);
}

void qp_fail_with_event(struct qp *qp, struct syndrome error, u8 type)
{
	enter_error(qp, error, type);
}

static void to_reset(struct qp *qp)
{
	qp->error = (struct syndrome){};
	qp->sq_done = 0;
	qp->rq_done = 0;
	qp->resume_at = 0;
	qp->awaiting_ack = false;
	qp->established = false;
	qp->first_flush = false;
}

static void to_init(struct qp *qp, const void *new)
{
	/* The driver's own UMR QP gets its PD only now. */
	if (MLX5_GET(qpc, new, pd))
		COPY(pd);
	COPY(primary_address_path.vhca_port_num);
	COPY(primary_address_path.pkey_index);
	COPY(q_key);
	COPY(deth_sqpn);
	COPY(counter_set_id);
	COPY(rre);
	COPY(rwe);
	COPY(rae);
}

static void to_rtr(struct qp *qp, const void *new)
{
	u16 pkey_index = QPC(qp, primary_address_path.pkey_index);

	memcpy(MLX5_ADDR_OF(qpc, qp->context, primary_address_path),
	       MLX5_ADDR_OF(qpc, new, primary_address_path), MLX5_ST_SZ_BYTES(ads));
	MLX5_SET(qpc, qp->context, primary_address_path.pkey_index, pkey_index);
	MLX5_SET(qpc, qp->context, primary_address_path.vhca_port_num, 1);
	COPY(mtu);
	COPY(log_msg_max);
	COPY(remote_qpn);
	COPY(min_rnr_nak);
	COPY(log_rra_max);
	qp->next_rcv_psn = MLX5_GET(qpc, new, next_rcv_psn);
}

static void to_rts(struct qp *qp, const void *new)
{
	COPY(primary_address_path.ack_timeout);
	COPY(retry_count);
	COPY(rnr_retry);
	COPY(log_sra_max);
	qp->retries_left = QPC(qp, retry_count);
	qp->rnr_retries_left = QPC(qp, rnr_retry);
	qp->next_send_psn = MLX5_GET(qpc, new, next_send_psn);
	qp->last_acked_psn = (qp->next_send_psn - 1) & NUMBER_MASK;
}

static void set_options(struct qp *qp, const void *new, u32 options)
{
	if (options & MLX5_QP_OPTPAR_RRE)
		COPY(rre);
	if (options & MLX5_QP_OPTPAR_RWE)
		COPY(rwe);
	if (options & MLX5_QP_OPTPAR_RAE)
		COPY(rae);
	if (options & MLX5_QP_OPTPAR_PKEY_INDEX)
		COPY(primary_address_path.pkey_index);
	if (options & MLX5_QP_OPTPAR_Q_KEY)
		COPY(q_key);
	if (options & MLX5_QP_OPTPAR_RNR_TIMEOUT)
		COPY(min_rnr_nak);
}

static const struct move {
	u16 opcode;
	u8 from, to;
	void (*set)(struct qp *qp, const void *new);
} moves[] = {
	{ MLX5_CMD_OP_RST2INIT_QP, MLX5_QP_STATE_RST, MLX5_QP_STATE_INIT, to_init },
	{ MLX5_CMD_OP_INIT2INIT_QP, MLX5_QP_STATE_INIT, MLX5_QP_STATE_INIT },
	{ MLX5_CMD_OP_INIT2RTR_QP, MLX5_QP_STATE_INIT, MLX5_QP_STATE_RTR, to_rtr },
	{ MLX5_CMD_OP_RTR2RTS_QP, MLX5_QP_STATE_RTR, MLX5_QP_STATE_RTS, to_rts },
	{ MLX5_CMD_OP_RTS2RTS_QP, MLX5_QP_STATE_RTS, MLX5_QP_STATE_RTS },
	{ MLX5_CMD_OP_SQERR2RTS_QP, MLX5_QP_STATE_SQER, MLX5_QP_STATE_RTS },
};

/* A DC target has a number among the QPs, but commands of its own. */
static struct qp *named_qp(struct command *cmd)
{
	struct qp *qp = object_find(cmd->adapter, OBJECT_QP, command_object(cmd));

	return qp && qp->type != MLX5_QP_ST_DCT ? qp : NULL;
}

u8 modify_qp(struct command *cmd)
{
	struct qp *qp = named_qp(cmd);
	const void *new = MLX5_ADDR_OF(rst2init_qp_in, cmd->in, qpc);
	const struct move *move;

	if (!qp)
		return MLX5_CMD_STAT_BAD_RES_ERR;
	if (cmd->opcode == MLX5_CMD_OP_2ERR_QP) {
		/* MEASURED with work outstanding. GUESS: if idle; and that an earlier one stays. */
		qp->first_flush |= qp->state != MLX5_QP_STATE_ERR;
		enter_error(qp, MOVED_TO_ERROR, 0);
		return MLX5_CMD_STAT_OK;
	}
	if (cmd->opcode == MLX5_CMD_OP_2RST_QP) {
		qp->state = MLX5_QP_STATE_RST;
		to_reset(qp);
		return MLX5_CMD_STAT_OK;
	}
	for (move = moves; move < moves + ARRAY_SIZE(moves); move++) {
		if (move->opcode != cmd->opcode || move->from != qp->state)
			continue;
		if (move->set)
			move->set(qp, new);
		set_options(qp, new, MLX5_GET(rst2init_qp_in, cmd->in, opt_param_mask));
		qp->state = move->to;
		return MLX5_CMD_STAT_OK;
	}
	return MLX5_CMD_STAT_BAD_QP_STATE_ERR;
}

u8 query_qp(struct command *cmd)
{
	struct qp *qp = named_qp(cmd);
	bool extended = MLX5_GET(model_command, cmd->in, qpc_ext);
	void *qpc = MLX5_ADDR_OF(query_qp_out, cmd->out, qpc);

	if (!qp)
		return MLX5_CMD_STAT_BAD_RES_ERR;
	memcpy(qpc, qp->context, sizeof(qp->context));
	MLX5_SET(qpc, qpc, state, qp->state);
	MLX5_SET(qpc, qpc, next_send_psn, qp->next_send_psn);
	MLX5_SET(qpc, qpc, last_acked_psn, qp->last_acked_psn);
	MLX5_SET(qpc, qpc, next_rcv_psn, qp->next_rcv_psn);
	MLX5_SET(qpc, qpc, cur_retry_count, qp->retries_left);
	MLX5_SET(qpc, qpc, cur_rnr_retry, qp->rnr_retries_left);
	/*
	 * MEASURED: "hw" counts flushed requests too.
	 * GUESS: it leaves out unanswered ones, and "sw" is the doorbell record as it is now.
	 */
	MLX5_SET(qpc, qpc, hw_sq_wqebb_counter, qp->sq_done);
	MLX5_SET(qpc, qpc, sw_sq_wqebb_counter, qp_posted(qp, MLX5_SND_DBR));
	MLX5_SET(qpc, qpc, hw_rq_counter, qp->rq_done);
	MLX5_SET(qpc, qpc, sw_rq_counter, qp_posted(qp, MLX5_RCV_DBR));
	if (extended) {
		MLX5_SET(model_query_qp_out, cmd->out, syndrome, qp->error.code);
		MLX5_SET(model_query_qp_out, cmd->out, vendor_error_syndrome, qp->error.vendor);
		MLX5_SET(model_query_qp_out, cmd->out, hw_error_syndrome, qp->error.hardware);
		MLX5_SET(model_query_qp_out, cmd->out, hw_syndrome_type, qp->error.hardware_type);
	}
	return MLX5_CMD_STAT_OK;
}
