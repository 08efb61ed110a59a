// SPDX-License-Identifier: GPL-2.0
/* The send queue: one work request at a time, with its timers and retries. */
#include "model.h"
#include "syndromes.h"

#define BATCH 64
#define RNR_RETRY_FOR_EVER 7
#define LEAST_ACK_TIMEOUT 16
#define MAX_MESSAGE SZ_1G
#define DONE ((struct syndrome){})

struct work_request {
	union {
		struct mlx5_wqe_ctrl_seg ctrl;
		u8 bytes[MLX5_SEND_WQE_MAX_WQEBBS * MLX5_SEND_WQE_BB];
	};
	const void *data, *end; /* the data segments */
	u32 peer_number;
	u16 peer_lid;
	u8 opcode, blocks;
	bool again; /* it stays at the head of the queue */
};

static void fetch(struct qp *qp, struct work_request *request)
{
	u32 size = MLX5_SEND_WQE_BB, done, block = qp->sq_done;

	for (done = 0; done < size; done += MLX5_SEND_WQE_BB) {
		u32 offset = (block++ & (qp->sq_size - 1)) * MLX5_SEND_WQE_BB;

		memcpy(request->bytes + done, buffer_at(&qp->ring, qp->sq_offset + offset),
		       MLX5_SEND_WQE_BB);
		size = (be32_to_cpu(request->ctrl.qpn_ds) & MLX5_WQE_CTRL_DS_MASK) *
		       MLX5_SEND_WQE_DS;
	}
	request->opcode = be32_to_cpu(request->ctrl.opmod_idx_opcode);
	request->blocks = done / MLX5_SEND_WQE_BB;
	request->data = &request->ctrl + 1;
	request->end = request->bytes + size;
	request->again = false;
}

/* Gathers into the message or scatters from it. While it has no data, only sets its length. */
static struct syndrome walk_segments(struct qp *qp, struct work_request *request,
				     struct message *message, enum access access)
{
	const struct mlx5_wqe_data_seg *segment;
	void *data = message->data;
	enum key_fault fault;
	const void *next;
	u64 total = 0;
	u32 length;

	for (next = request->data; next < request->end; total += length) {
		segment = next;
		length = be32_to_cpu(segment->byte_count) & ~MLX5_INLINE_SEG;
		if (be32_to_cpu(segment->byte_count) & MLX5_INLINE_SEG) {
			next += ALIGN(sizeof(__be32) + length, MLX5_SEND_WQE_DS);
			if (next > request->end)
				return BAD_WQE;
			if (data)
				memcpy(data + total, (void *)segment + sizeof(__be32), length);
			continue;
		}
		next = segment + 1;
		if (!data)
			continue;
		fault = mkey_copy(qp->adapter, QPC(qp, pd), be32_to_cpu(segment->lkey),
				  be64_to_cpu(segment->addr), data + total, length, access);
		if (fault)
			return bad_send_key(fault);
	}
	if (total > MAX_MESSAGE)
		return BAD_LENGTH;
	message->length = total;
	return DONE;
}

/* The caller frees message->data. */
static struct syndrome load(struct qp *qp, struct work_request *request, struct message *message)
{
	struct syndrome error = walk_segments(qp, request, message, LOCAL_READ);

	if (error.code)
		return error;
	message->opcode = request->opcode;
	message->solicited = request->ctrl.fm_ce_se & MLX5_WQE_CTRL_SOLICITED;
	message->immediate = request->ctrl.imm;
	message->source_lid = qp->adapter->lid;
	message->data = kvmalloc(message->length, GFP_KERNEL);
	if (!message->data)
		return BAD_LENGTH;
	if (request->opcode == MLX5_OPCODE_RDMA_READ)
		return DONE;
	return walk_segments(qp, request, message, LOCAL_READ);
}

static struct syndrome send_datagram(struct qp *qp, struct work_request *request,
				     struct message *message)
{
	const struct mlx5_av *av = request->data;
	struct syndrome error;

	request->data += sizeof(*av);
	error = load(qp, request, message);
	if (error.code)
		return error;
	message->source_qpn = qp->type == MLX5_QP_ST_QP1 ? 1 : QPC(qp, deth_sqpn) ?: qp->number;
	message->qkey = be32_to_cpu(av->key.qkey.qkey);
	if (message->qkey & BIT(31))
		message->qkey = QPC(qp, q_key);
	subnet_send_datagram(qp, av, message);
	return DONE;
}

/* MEASURED for RC on RoCE: twice the specification's time, and a floor. GUESS: the rest. */
static void await_ack(struct qp *qp, ktime_t now)
{
	u8 timeout = QPC(qp, primary_address_path.ack_timeout);

	qp->awaiting_ack = true;
	qp->resume_at = ktime_add_ns(now, 2 * 4096ULL << max_t(u8, timeout, LEAST_ACK_TIMEOUT));
	if (!timeout)
		qp->resume_at = KTIME_MAX;
}

/* The specification's table: 0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.12 ms ..., and 0 is last. */
static u32 rnr_wait_us(u8 code)
{
	if (code == 1)
		return 10;
	code = code ?: 32;
	return (code & 1 ? 15 : 10) << code / 2;
}

static struct syndrome handle_reply(struct qp *qp, struct qp *peer, enum reply reply,
				    struct work_request *request, ktime_t now)
{
	switch (reply) {
	case REPLY_ACK:
		qp->last_acked_psn = (qp->next_send_psn - 1) & NUMBER_MASK;
		qp->retries_left = QPC(qp, retry_count);
		qp->rnr_retries_left = QPC(qp, rnr_retry);
		break;
	case REPLY_NONE:
		await_ack(qp, now);
		request->again = true;
		break;
	case REPLY_NOT_READY:
		COUNT(qp, rnr_nak_retry_err);
		if (!qp->rnr_retries_left) {
			COUNT_IN(model_counters, qp, req_rnr_retries_exceeded);
			return RNR_RETRIES_EXCEEDED;
		}
		if (qp->rnr_retries_left != RNR_RETRY_FOR_EVER)
			qp->rnr_retries_left--;
		qp->resume_at = ktime_add_us(now, rnr_wait_us(QPC(peer, min_rnr_nak)));
		request->again = true;
		break;
	case REPLY_INVALID_REQUEST:
		COUNT(qp, req_remote_invalid_request);
		return PEER_INVALID_REQUEST;
	case REPLY_ACCESS_ERROR:
		COUNT(qp, req_remote_access_errors);
		return PEER_ACCESS_ERROR;
	case REPLY_OPERATION_ERROR:
		COUNT(qp, req_remote_operation_errors);
		return PEER_OPERATION_ERROR;
	}
	return DONE;
}

static struct syndrome send_reliably(struct qp *qp, struct work_request *request,
				     struct message *message, ktime_t now)
{
	struct syndrome error;
	enum reply reply;
	struct qp *peer;

	if (qp->awaiting_ack) {
		qp->awaiting_ack = false;
		/* MEASURED: with a count of 7 it gives up after 7 waits, and counts 6. */
		if (qp->retries_left <= 1) {
			COUNT(qp, req_transport_retries_exceeded);
			return RETRIES_EXCEEDED;
		}
		COUNT(qp, local_ack_timeout_err);
		qp->retries_left--;
	}
	error = load(qp, request, message);
	if (error.code)
		return error;
	message->transport = qp->type;
	message->source_qpn = qp->number;
	message->mtu = 128 << QPC(qp, mtu);
	message->packets = DIV_ROUND_UP(message->length, message->mtu) ?: 1;
	message->psn = (qp->last_acked_psn + 1) & NUMBER_MASK;
	qp->next_send_psn = (message->psn + message->packets) & NUMBER_MASK;

	peer = subnet_find_peer(qp, request->peer_lid, request->peer_number);
	reply = peer ? responder_receive(peer, message) : REPLY_NONE;
	/* GUESS: a QP that refuses its own request is in error before its answer arrives. */
	if (qp->state != MLX5_QP_STATE_RTS)
		return FLUSHED;
	error = handle_reply(qp, peer, reply, request, now);
	/* MEASURED: a refusal winds the PSN back, and silence does not. */
	if (reply != REPLY_ACK && reply != REPLY_NONE)
		qp->next_send_psn = message->psn;
	if (reply == REPLY_ACK && request->opcode == MLX5_OPCODE_RDMA_READ)
		return walk_segments(qp, request, message, LOCAL_WRITE);
	return error;
}

/* A DC request names its own peer, and an XRC request a queue there. Both come first. */
static void read_address(struct qp *qp, struct work_request *request, struct message *message)
{
	const struct mlx5_base_av *av = request->data;

	request->peer_lid = QPC(qp, primary_address_path.rlid);
	request->peer_number = QPC(qp, remote_qpn);
	if (qp->type == MLX5_QP_ST_XRC)
		request->data += sizeof(struct mlx5_wqe_xrc_seg);
	if (qp->type != MLX5_QP_ST_DCI)
		return;
	request->peer_lid = be16_to_cpu(av->rlid);
	request->peer_number = be32_to_cpu(av->dqp_dct) & NUMBER_MASK;
	message->dc_key = be64_to_cpu(av->key.dc_key);
	request->data += be32_to_cpu(av->dqp_dct) & MLX5_EXTENDED_UD_AV ? sizeof(struct mlx5_av) :
									  sizeof(*av);
}

static struct syndrome perform(struct qp *qp, struct work_request *request, struct message *message,
			       ktime_t now)
{
	const struct mlx5_wqe_raddr_seg *remote;
	bool reliable = qp_is_reliable(qp);

	read_address(qp, request, message);
	remote = request->data;
	switch (request->opcode) {
	case MLX5_OPCODE_NOP:
		return DONE;
	case MLX5_OPCODE_UMR:
		return mkey_reconfigure(qp, &request->ctrl, request->end) ? DONE : BAD_UMR;
	case MLX5_OPCODE_SEND:
	case MLX5_OPCODE_SEND_IMM:
		if (!reliable)
			return send_datagram(qp, request, message);
		break;
	case MLX5_OPCODE_SEND_INVAL:
		break;
	case MLX5_OPCODE_RDMA_WRITE:
	case MLX5_OPCODE_RDMA_WRITE_IMM:
	case MLX5_OPCODE_RDMA_READ:
		message->rkey = be32_to_cpu(remote->rkey);
		message->address = be64_to_cpu(remote->raddr);
		request->data = remote + 1;
		break;
	default:
		return BAD_WQE;
	}
	return reliable ? send_reliably(qp, request, message, now) : BAD_WQE;
}

static void finish(struct qp *qp, struct work_request *request, struct syndrome error, u32 length)
{
	u16 index = qp->sq_done;
	struct mlx5_cqe64 cqe = {
		.byte_cnt = cpu_to_be32(length),
		.sop_drop_qpn = cpu_to_be32(request->opcode << 24),
		.wqe_counter = cpu_to_be16(index),
		.op_own = MLX5_CQE_REQ << 4,
	};

	qp->sq_done += request->blocks;
	if (!error.code) {
		if (request->ctrl.fm_ce_se & MLX5_WQE_CTRL_CQ_UPDATE)
			cq_complete(qp, QPC(qp, cqn_snd), &cqe, false);
		return;
	}
	if (qp_is_reliable(qp) || qp->type == MLX5_QP_ST_REG_UMR)
		qp_fail(qp, error);
	else if (qp->state == MLX5_QP_STATE_RTS)
		qp->state = MLX5_QP_STATE_SQER;
	cq_complete_error(qp, true, index, request->opcode, error);
}

static bool can_send(const struct qp *qp, ktime_t now)
{
	if (qp_is_reliable(qp) && (qp->stalled || qp->adapter->stalled))
		return false;
	return qp->state == MLX5_QP_STATE_RTS && now >= qp->resume_at;
}

/* Returns whether a work request was finished. */
static bool step(struct qp *qp, ktime_t now)
{
	/* Too large for the stack; model_lock guards it. */
	static struct work_request request;
	bool flush = qp->state == MLX5_QP_STATE_ERR || qp->state == MLX5_QP_STATE_SQER;
	struct message message = {};
	struct syndrome error;

	if (!flush && !can_send(qp, now))
		return false;
	fetch(qp, &request);
	if (flush)
		error = qp->first_flush ? MOVED_TO_ERROR : FLUSHED;
	else
		error = perform(qp, &request, &message, now);
	qp->first_flush = false;
	kvfree(message.data);
	if (request.again)
		return false;
	finish(qp, &request, error, message.length);
	return true;
}

/* Work is found in the doorbell record; the ring in the UAR page is not needed. */
bool requester_poll(struct qp *qp, ktime_t now)
{
	int done = 0;

	while (qp->sq_size && done < BATCH && qp_posted(qp, MLX5_SND_DBR) != qp->sq_done &&
	       step(qp, now))
		done++;
	return done;
}
