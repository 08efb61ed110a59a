// SPDX-License-Identifier: GPL-2.0
/* What a QP does with a message: the checks, the receive queue, and the responder's errors. */
#include "model.h"
#include "syndromes.h"

#define END_OF_LIST cpu_to_be32(0x100) /* a key that ends a scatter list early */
#define GSI_QKEY 0x80010000
#define GRH_IN_BUFFER BIT(28)

struct receive {
	const struct mlx5_wqe_data_seg *segment, *end;
	u32 pd;
	u16 index;
};

static bool take_shared(struct qp *qp, struct receive *receive)
{
	struct srq *srq = object_find(qp->adapter, OBJECT_SRQ, QPC(qp, srqn_rmpn_xrqn));
	void *entry = srq ? srq_take(srq, &receive->index) : NULL;

	if (!entry)
		return false;
	receive->segment = entry + sizeof(struct mlx5_wqe_srq_next_seg);
	receive->end = entry + BIT(srq->log_stride);
	receive->pd = srq->pd;
	return true;
}

static bool take_own(struct qp *qp, struct receive *receive)
{
	u32 stride = MLX5_SEND_WQE_DS << QPC(qp, log_rq_stride);

	if (!qp->rq_size || qp->rq_done == qp_posted(qp, MLX5_RCV_DBR))
		return false;
	receive->index = qp->rq_done++;
	receive->segment = buffer_at(&qp->ring, (receive->index & (qp->rq_size - 1)) * stride);
	receive->end = (void *)receive->segment + stride;
	receive->pd = QPC(qp, pd);
	return true;
}

static bool take_receive(struct qp *qp, struct receive *receive)
{
	if (QPC(qp, rq_type) == MLX5_SRQ_RQ ? take_shared(qp, receive) : take_own(qp, receive))
		return true;
	COUNT(qp, out_of_buffer);
	return false;
}

/* Writes data into the receive's buffers, from their byte number skip on. */
static struct syndrome scatter(struct qp *qp, const struct receive *receive, u32 skip,
			       const void *data, u32 length)
{
	const struct mlx5_wqe_data_seg *segment;
	enum key_fault fault;
	u32 room, part;

	for (segment = receive->segment; length; segment++) {
		if (segment == receive->end || segment->lkey == END_OF_LIST) {
			COUNT(qp, resp_local_length_error);
			return BAD_LENGTH;
		}
		room = be32_to_cpu(segment->byte_count);
		if (skip >= room) {
			skip -= room;
			continue;
		}
		part = min(length, room - skip);
		fault = mkey_copy(qp->adapter, receive->pd, be32_to_cpu(segment->lkey),
				  be64_to_cpu(segment->addr) + skip, (void *)data, part,
				  LOCAL_WRITE);
		if (fault)
			return bad_receive_key(fault);
		skip = 0;
		data += part;
		length -= part;
	}
	return (struct syndrome){};
}

static void complete_receive(struct qp *qp, const struct receive *receive,
			     const struct message *message, u32 length)
{
	static const u8 opcodes[] = {
		[MLX5_OPCODE_SEND] = MLX5_CQE_RESP_SEND,
		[MLX5_OPCODE_SEND_IMM] = MLX5_CQE_RESP_SEND_IMM,
		[MLX5_OPCODE_SEND_INVAL] = MLX5_CQE_RESP_SEND_INV,
		[MLX5_OPCODE_RDMA_WRITE_IMM] = MLX5_CQE_RESP_WR_IMM,
	};
	struct mlx5_cqe64 cqe = {
		.slid = cpu_to_be16(message->source_lid),
		.flags_rqpn = cpu_to_be32(message->source_qpn | (message->grh ? GRH_IN_BUFFER : 0)),
		.immediate = message->immediate,
		.byte_cnt = cpu_to_be32(length),
		.wqe_counter = cpu_to_be16(receive->index),
		.op_own = opcodes[message->opcode] << 4,
	};

	if (qp->type == MLX5_QP_ST_QP1)
		cqe.pkey = cpu_to_be32(DEFAULT_PKEY);
	cq_complete(qp, QPC(qp, cqn_rcv), &cqe, message->solicited);
}

/* An error with no receive to complete is reported by an event. */
static enum reply refuse_request(struct qp *qp)
{
	COUNT(qp, resp_remote_invalid_request);
	qp_fail_with_event(qp, REFUSED_REQUEST, MLX5_EVENT_TYPE_WQ_INVAL_REQ_ERROR);
	return REPLY_INVALID_REQUEST;
}

static enum reply refuse_key(struct qp *qp, const struct message *message, enum key_fault fault)
{
	struct receive receive;

	COUNT(qp, resp_remote_access_errors);
	if (message->opcode == MLX5_OPCODE_RDMA_WRITE_IMM && take_receive(qp, &receive)) {
		qp_fail(qp, BAD_KEY_WITH_IMMEDIATE);
		cq_complete_error(qp, false, receive.index, 0, BAD_KEY_WITH_IMMEDIATE);
	} else {
		qp_fail_with_event(qp, refused_key(fault), MLX5_EVENT_TYPE_WQ_ACCESS_ERROR);
	}
	return REPLY_ACCESS_ERROR;
}

static enum reply receive_send(struct qp *qp, struct message *message)
{
	struct receive receive;
	struct syndrome error;

	if (!take_receive(qp, &receive))
		return REPLY_NOT_READY;
	error = scatter(qp, &receive, 0, message->data, message->length);
	if (!error.code && message->opcode == MLX5_OPCODE_SEND_INVAL &&
	    !mkey_invalidate(qp->adapter, be32_to_cpu(message->immediate)))
		error = bad_receive_key(KEY_UNKNOWN);
	if (!error.code) {
		complete_receive(qp, &receive, message, message->length);
		return REPLY_ACK;
	}
	qp_fail(qp, error);
	cq_complete_error(qp, false, receive.index, 0, error);
	return error.code == MLX5_CQE_SYNDROME_LOCAL_LENGTH_ERR ? REPLY_INVALID_REQUEST :
								  REPLY_OPERATION_ERROR;
}

static enum reply receive_rdma(struct qp *qp, struct message *message)
{
	bool read = message->opcode == MLX5_OPCODE_RDMA_READ;
	struct receive receive;
	enum key_fault fault;

	if (!(read ? QPC(qp, rre) : QPC(qp, rwe)))
		return refuse_request(qp);
	fault = mkey_copy(qp->adapter, QPC(qp, pd), message->rkey, message->address, message->data,
			  message->length, read ? REMOTE_READ : REMOTE_WRITE);
	if (fault)
		return refuse_key(qp, message, fault);
	if (message->opcode == MLX5_OPCODE_RDMA_WRITE_IMM) {
		if (!take_receive(qp, &receive))
			return REPLY_NOT_READY;
		complete_receive(qp, &receive, message, message->length);
	}
	if (read)
		COUNT(qp, rx_read_requests);
	else
		COUNT(qp, rx_write_requests);
	return REPLY_ACK;
}

static bool can_receive(const struct qp *qp)
{
	return qp->state == MLX5_QP_STATE_RTR || qp->state == MLX5_QP_STATE_RTS ||
	       qp->state == MLX5_QP_STATE_SQER;
}

static enum reply serve(struct qp *qp, struct message *message)
{
	switch (message->opcode) {
	case MLX5_OPCODE_RDMA_READ:
	case MLX5_OPCODE_RDMA_WRITE:
	case MLX5_OPCODE_RDMA_WRITE_IMM:
		return receive_rdma(qp, message);
	default:
		return receive_send(qp, message);
	}
}

static enum reply receive_connected(struct qp *qp, struct message *message)
{
	u32 mtu = 128 << QPC(qp, mtu);
	enum reply reply;

	/* If it is connected elsewhere, that is where its answer would go. */
	if (QPC(qp, remote_qpn) != message->source_qpn ||
	    QPC(qp, primary_address_path.rlid) != message->source_lid)
		return REPLY_NONE;
	if (message->psn != qp->next_rcv_psn) {
		COUNT(qp, out_of_sequence);
		return REPLY_NONE;
	}
	if (qp->state == MLX5_QP_STATE_RTR && !qp->established)
		qp_event(qp, MLX5_EVENT_TYPE_COMM_EST);
	qp->established = true;
	if (mtu != message->mtu && message->length > min(mtu, message->mtu))
		return refuse_request(qp);

	reply = serve(qp, message);
	if (reply == REPLY_ACK)
		qp->next_rcv_psn = (message->psn + message->packets) & NUMBER_MASK;
	return reply;
}

/* Another transport's packets are dropped. GUESS: so are those with a wrong DC key. */
enum reply responder_receive(struct qp *qp, struct message *message)
{
	if (!can_receive(qp))
		return REPLY_NONE;
	if (qp->type == MLX5_QP_ST_RC && message->transport == MLX5_QP_ST_RC)
		return receive_connected(qp, message);
	if (qp->type == MLX5_QP_ST_DCT && message->transport == MLX5_QP_ST_DCI &&
	    message->dc_key == MLX5_GET64(qpc, qp->context, dc_access_key))
		return serve(qp, message);
	return REPLY_NONE;
}

/* The buffer always begins with room for a global route header. */
void responder_receive_datagram(struct qp *qp, const struct message *message)
{
	u32 qkey = qp->type == MLX5_QP_ST_QP1 ? GSI_QKEY : QPC(qp, q_key);
	u32 header = sizeof(*message->grh);
	struct receive receive;
	struct syndrome error;

	if (qp_is_reliable(qp) || qp->type == MLX5_QP_ST_DCT || !can_receive(qp) ||
	    message->qkey != qkey || !take_receive(qp, &receive))
		return;
	error = scatter(qp, &receive, header, message->data, message->length);
	if (!error.code && message->grh)
		error = scatter(qp, &receive, 0, message->grh, header);
	if (!error.code) {
		complete_receive(qp, &receive, message, header + message->length);
		return;
	}
	qp_fail(qp, error);
	cq_complete_error(qp, false, receive.index, 0, error);
}

bool responder_flush(struct qp *qp)
{
	struct receive receive;
	bool busy = false;

	while (qp->state == MLX5_QP_STATE_ERR && take_own(qp, &receive)) {
		cq_complete_error(qp, false, receive.index, 0, FLUSHED);
		busy = true;
	}
	return busy;
}
