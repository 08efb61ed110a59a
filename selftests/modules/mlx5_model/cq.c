// SPDX-License-Identifier: GPL-2.0
/* Completion queues: their entries, their notifications and their overrun. */
#include "model.h"
#include "syndromes.h"

/* The two words of the doorbell record. */
enum {
	CONSUMED,
	ARM
};

/* Software never reads the arm word. We write this over it, to see the same request twice. */
#define ARM_TAKEN cpu_to_be32(~0)
#define ARM_SEQUENCE GENMASK(29, 28)

void free_cq(void *object)
{
	struct cq *cq = object;

	kvfree(cq->ring.pages);
	kfree(cq);
}

static u8 map_cq(struct cq *cq, struct command *cmd, void *cqc)
{
	size_t size = BIT(cq->log_size + cq->log_stride);

	cq->doorbell = doorbell_record(cmd, MLX5_GET(cqc, cqc, dbr_umem_valid),
				       MLX5_GET(model_create_cq_in, cmd->in, dbr_umem_id),
				       MLX5_GET64(cqc, cqc, dbr_addr));
	if (!cq->doorbell)
		return MLX5_CMD_STAT_BAD_PARAM_ERR;
	if (MLX5_GET(model_create_cq_in, cmd->in, cq_umem_valid))
		return buffer_from_umem(&cq->ring, cmd,
					MLX5_GET(model_create_cq_in, cmd->in, cq_umem_id),
					MLX5_GET64(model_create_cq_in, cmd->in, cq_umem_offset),
					size);
	return buffer_from_list(&cq->ring, cmd, MLX5_ADDR_OF(create_cq_in, cmd->in, pas),
				MLX5_GET(cqc, cqc, log_page_size), MLX5_GET(cqc, cqc, page_offset),
				size);
}

u8 create_cq(struct command *cmd)
{
	void *cqc = MLX5_ADDR_OF(create_cq_in, cmd->in, cq_context);
	struct cq *cq = kzalloc(sizeof(*cq), GFP_KERNEL);
	u8 status;

	if (!cq)
		return MLX5_CMD_STAT_NO_RES_ERR;
	cq->log_size = MLX5_GET(cqc, cqc, log_cq_size);
	cq->log_stride = MLX5_GET(cqc, cqc, cqe_sz) ? 7 : 6;
	cq->eqn = MLX5_GET(model_cqc, cqc, c_eqn);
	cq->ignores_overrun = MLX5_GET(cqc, cqc, oi);
	status = map_cq(cq, cmd, cqc);
	if (status) {
		free_cq(cq);
		return status;
	}
	WRITE_ONCE(cq->doorbell[ARM], ARM_TAKEN);
	return object_add(cmd, OBJECT_CQ, cq, &cq->number);
}

static void notify(struct adapter *adapter, struct cq *cq)
{
	struct mlx5_eqe eqe = {
		.type = MLX5_EVENT_TYPE_COMP,
		.data.comp.cqn = cpu_to_be32(cq->number),
	};

	cq->arm = CQ_IDLE;
	cq->has_notified = true;
	eq_post(adapter, object_find(adapter, OBJECT_EQ, cq->eqn), &eqe);
}

/* A request names the last entry that software saw, and fires at once if there are newer ones. */
static void arm(struct adapter *adapter, struct cq *cq, u32 request)
{
	bool solicited = request & MLX5_CQ_DB_REQ_NOT_SOL;
	u32 newest = solicited ? cq->last_solicited : cq->produced;

	/* The first request has number 0. The driver writes another to mean "not armed". */
	if (!cq->has_notified && request & ARM_SEQUENCE)
		return;
	if (cq->arm != CQ_ARMED)
		cq->arm = solicited ? CQ_ARMED_SOLICITED : CQ_ARMED;
	if (sign_extend32(newest - request, 23) > 0)
		notify(adapter, cq);
}

bool cq_poll_doorbells(struct adapter *adapter)
{
	unsigned long number;
	bool busy = false;
	struct cq *cq;

	xa_for_each(&adapter->objects[OBJECT_CQ], number, cq) {
		if (READ_ONCE(cq->doorbell[ARM]) == ARM_TAKEN)
			continue;
		arm(adapter, cq, be32_to_cpu(xchg(&cq->doorbell[ARM], ARM_TAKEN)));
		busy = true;
	}
	return busy;
}

/* The CQ fails first. Each of its QPs follows when it next has something to complete. */
void cq_overrun(struct qp *qp, u32 cqn)
{
	struct cq *cq = object_find(qp->adapter, OBJECT_CQ, cqn);
	struct mlx5_eqe eqe = {
		.type = MLX5_EVENT_TYPE_CQ_ERROR,
		.data.cq_err.cqn = cpu_to_be32(cqn),
		.data.cq_err.syndrome = MLX5_CQ_ERROR_SYNDROME_CQ_OVERRUN,
	};

	if (cq && !cq->broken) {
		cq->broken = true;
		COUNT(qp, cq_overflow);
		event_post(qp->adapter, &eqe);
	}
	qp_fail_with_event(qp, CQ_UNUSABLE, MLX5_EVENT_TYPE_WQ_CATAS_ERROR);
}

static bool is_full(const struct cq *cq)
{
	u32 used = (cq->produced - be32_to_cpu(READ_ONCE(cq->doorbell[CONSUMED]))) & NUMBER_MASK;

	return used >= BIT(cq->log_size) && !cq->ignores_overrun;
}

void cq_complete(struct qp *qp, u32 cqn, struct mlx5_cqe64 *cqe, bool solicited)
{
	struct cq *cq = object_find(qp->adapter, OBJECT_CQ, cqn);
	struct mlx5_cqe64 *entry;
	u32 slot;

	if (!cq || cq->broken || is_full(cq)) {
		cq_overrun(qp, cqn);
		return;
	}
	cqe->srqn = cpu_to_be32(QPC(qp, user_index));
	cqe->sop_drop_qpn |= cpu_to_be32(qp->number);

	/* In an entry of 128 bytes, the completion is the second half. */
	slot = cq->produced & (BIT(cq->log_size) - 1);
	entry = buffer_at(&cq->ring, ((slot + 1) << cq->log_stride) - sizeof(*entry));
	memcpy(entry, cqe, offsetof(struct mlx5_cqe64, op_own));
	/* The owner bit hands the entry over. */
	smp_store_release(&entry->op_own, cqe->op_own | (cq->produced++ >> cq->log_size & 1));

	if (solicited)
		cq->last_solicited = cq->produced;
	if (cq->arm == CQ_ARMED || (cq->arm == CQ_ARMED_SOLICITED && solicited))
		notify(qp->adapter, cq);
}

void cq_complete_error(struct qp *qp, bool send, u16 index, u8 opcode, struct syndrome error)
{
	bool flush = error.code == FLUSHED.code && error.vendor == FLUSHED.vendor;
	union {
		struct mlx5_err_cqe error;
		struct mlx5_cqe64 plain;
	} cqe = { .error = {
			  .syndrome = error.code,
			  .vendor_err_synd = error.vendor,
			  .s_wqe_opcode_qpn = cpu_to_be32(opcode << 24),
			  .wqe_counter = cpu_to_be16(index),
			  .op_own = (send ? MLX5_CQE_REQ_ERR : MLX5_CQE_RESP_ERR) << 4,
		  } };

	if (send) {
		COUNT(qp, req_cqe_error);
		if (flush)
			COUNT(qp, req_cqe_flush_error);
	} else {
		COUNT(qp, resp_cqe_error);
		if (flush)
			COUNT(qp, resp_cqe_flush_error);
	}
	cq_complete(qp, send ? QPC(qp, cqn_snd) : QPC(qp, cqn_rcv), &cqe.plain, true);
}
