// SPDX-License-Identifier: GPL-2.0
#include "host/drill/devx.h"

/* rdma-core builds libmlx5 only for the architectures that have coherent DMA. */
#ifdef HAVE_LIBMLX5

#include <errno.h>
#include <infiniband/mlx5dv.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"

enum opcode {
	CREATE_QP = 0x500,
	RST2INIT_QP = 0x502,
	INIT2RTR_QP = 0x503,
	RTR2RTS_QP = 0x504,
	QUERY_QP = 0x50b,
};

/* A field is its offset in a command and its width, in bits, as in the kernel's mlx5_ifc.h. */
#define FIELD(offset, width) ((offset) << 8 | (width))
#define IN_CONTEXT(offset, width) FIELD(0xc0 + (offset), width)

enum field {
	OPCODE = FIELD(0x0, 16),
	QPN = FIELD(0x48, 24),
	MIGRATION_STATE = IN_CONTEXT(0x13, 2),
	PD = IN_CONTEXT(0x28, 24),
	MTU = IN_CONTEXT(0x40, 3),
	LOG_MAX_MESSAGE = IN_CONTEXT(0x43, 5),
	LOG_SEND_DEPTH = IN_CONTEXT(0x51, 4),
	TIMESTAMP_FORMAT = IN_CONTEXT(0x58, 2),
	UAR_PAGE = IN_CONTEXT(0x68, 24),
	PEER_QPN = IN_CONTEXT(0xa8, 24),
	ACK_TIMEOUT = IN_CONTEXT(0x100, 5),
	PORT = IN_CONTEXT(0x1e8, 8),
	NEXT_SEND_PSN = IN_CONTEXT(0x3c8, 24),
	SEND_CQ = IN_CONTEXT(0x3e8, 24),
	LAST_ACKED_PSN = IN_CONTEXT(0x448, 24),
	REMOTE_WRITE = IN_CONTEXT(0x491, 1),
	RECEIVE_CQ = IN_CONTEXT(0x4e8, 24),
	DOORBELL_OFFSET = IN_CONTEXT(0x520, 32),
	RECEIVE_QUEUE_TYPE = IN_CONTEXT(0x565, 3),
	HARDWARE_SEND_COUNTER = IN_CONTEXT(0x5a0, 16),
	SOFTWARE_SEND_COUNTER = IN_CONTEXT(0x5b0, 16),
	DOORBELL_UMEM = IN_CONTEXT(0x720, 32),
	QUEUE_UMEM = FIELD(0x840, 32),
};

#define PATH_WORD (0x180 / 32)
#define PATH_BYTES (0x160 / 8)
#define SHORT_WORDS 4
#define MIGRATED 3
#define NO_RECEIVE_QUEUE 3
#define LOG_DEPTH 4

/* Or an answer: both have the QP's context in the same place. */
struct command {
	__be32 words[0x880 / 32];
};

static unsigned int word_of(enum field field)
{
	return (field >> 8) / 32;
}

static unsigned int shift_of(enum field field)
{
	return 32 - (field >> 8) % 32 - (field & 0xff);
}

static void set(struct command *command, enum field field, uint32_t value)
{
	command->words[word_of(field)] |= htobe32(value << shift_of(field));
}

static uint32_t get(const struct command *answer, enum field field)
{
	return be32toh(answer->words[word_of(field)]) >> shift_of(field) &
	       ((1ULL << (field & 0xff)) - 1);
}

static const char *query(struct ibv_qp *qp, struct command *answer)
{
	struct command in = {};

	set(&in, OPCODE, QUERY_QP);
	set(&in, QPN, qp->qp_num);
	errno = mlx5dv_devx_qp_query(qp, &in, SHORT_WORDS * sizeof(__be32), answer,
				     sizeof(*answer));
	return errno ? could_not("use DEVX") : NULL;
}

const char *devx_read_progress(struct ibv_qp *qp, struct send_progress *progress)
{
	struct command context = {};
	const char *problem = query(qp, &context);

	progress->software_counter = get(&context, SOFTWARE_SEND_COUNTER);
	progress->hardware_counter = get(&context, HARDWARE_SEND_COUNTER);
	progress->next_psn = get(&context, NEXT_SEND_PSN);
	progress->acked_psn = get(&context, LAST_ACKED_PSN);
	return problem;
}

static const char *allocate_queue(struct devx_qp *qp, struct ibv_context *verbs)
{
	size_t size = getpagesize();

	errno = posix_memalign(&qp->queue, size, size);
	if (errno)
		return could_not("allocate a queue");
	memset(qp->queue, 0, size);
	qp->umem = mlx5dv_devx_umem_reg(verbs, qp->queue, size, IBV_ACCESS_LOCAL_WRITE);
	/* Hosts offer one kind of mapping, or both. */
	if (qp->umem)
		qp->uar = mlx5dv_devx_alloc_uar(verbs, MLX5DV_UAR_ALLOC_TYPE_NC) ?:
				  mlx5dv_devx_alloc_uar(verbs, MLX5DV_UAR_ALLOC_TYPE_BF);
	return qp->uar ? NULL : could_not("use DEVX");
}

static const char *create(struct devx_qp *qp, const struct loopback *loop,
			  const struct command *peer)
{
	struct mlx5dv_pd pd = {};
	struct mlx5dv_cq cq = {};
	struct mlx5dv_obj objects = { .cq = { loop->cq, &cq }, .pd = { loop->pd, &pd } };
	struct command in = {}, out = {};

	errno = mlx5dv_init_obj(&objects, MLX5DV_OBJ_CQ | MLX5DV_OBJ_PD);
	if (errno)
		return could_not("use DEVX");
	set(&in, OPCODE, CREATE_QP);
	set(&in, MIGRATION_STATE, MIGRATED);
	set(&in, PD, pd.pdn);
	set(&in, LOG_SEND_DEPTH, LOG_DEPTH);
	set(&in, TIMESTAMP_FORMAT, get(peer, TIMESTAMP_FORMAT));
	set(&in, UAR_PAGE, qp->uar->page_id);
	set(&in, SEND_CQ, cq.cqn);
	set(&in, RECEIVE_CQ, cq.cqn);
	set(&in, RECEIVE_QUEUE_TYPE, NO_RECEIVE_QUEUE);
	set(&in, QUEUE_UMEM, qp->umem->umem_id);
	set(&in, DOORBELL_UMEM, qp->umem->umem_id);
	set(&in, DOORBELL_OFFSET, MLX5_SEND_WQE_BB << LOG_DEPTH);
	qp->object = mlx5dv_devx_obj_create(loop->verbs, &in, sizeof(in), &out,
					    SHORT_WORDS * sizeof(__be32));
	qp->qpn = get(&out, QPN);
	return qp->object ? NULL : could_not("make a QP through DEVX");
}

static const char *move(const struct devx_qp *qp, enum opcode opcode, struct command *in)
{
	__be32 out[SHORT_WORDS] = {};

	set(in, OPCODE, opcode);
	set(in, QPN, qp->qpn);
	errno = mlx5dv_devx_obj_modify(qp->object, in, sizeof(*in), out, sizeof(out));
	return errno ? could_not("connect a QP through DEVX") : NULL;
}

/* Both ends have one path, and the kernel has resolved the peer's: its LID, or its GID and MAC. */
static const char *move_to_rts(const struct devx_qp *qp, const struct loopback *loop,
			       struct ibv_qp *peer)
{
	struct command init = {}, rtr = {}, rts = {}, context = {};
	const char *problem = query(peer, &context);

	set(&init, MIGRATION_STATE, MIGRATED);
	set(&init, PORT, loop->path.port_num);
	set(&init, REMOTE_WRITE, 1);
	memcpy(&rtr.words[PATH_WORD], &context.words[PATH_WORD], PATH_BYTES);
	set(&rtr, MTU, get(&context, MTU));
	set(&rtr, LOG_MAX_MESSAGE, get(&context, LOG_MAX_MESSAGE));
	set(&rtr, PEER_QPN, peer->qp_num);
	set(&rts, ACK_TIMEOUT, get(&context, ACK_TIMEOUT));
	problem = problem ?: move(qp, RST2INIT_QP, &init);
	problem = problem ?: move(qp, INIT2RTR_QP, &rtr);
	return problem ?: move(qp, RTR2RTS_QP, &rts);
}

const char *devx_connect(struct devx_qp *qp, const struct loopback *loop, struct ibv_qp *peer)
{
	struct command context = {};
	const char *problem = query(peer, &context) ?: allocate_queue(qp, loop->verbs);

	problem = problem ?: create(qp, loop, &context);
	problem = problem ?: loopback_connect(loop, peer, qp->qpn);
	return problem ?: move_to_rts(qp, loop, peer);
}

void devx_destroy(struct devx_qp *qp)
{
	if (qp->object)
		mlx5dv_devx_obj_destroy(qp->object);
	if (qp->uar)
		mlx5dv_devx_free_uar(qp->uar);
	if (qp->umem)
		mlx5dv_devx_umem_dereg(qp->umem);
	free(qp->queue);
}

#else

#define NO_LIBRARY "this program was built without libmlx5"

const char *devx_read_progress(struct ibv_qp *qp, struct send_progress *progress)
{
	return NO_LIBRARY;
}

const char *devx_connect(struct devx_qp *qp, const struct loopback *loop, struct ibv_qp *peer)
{
	return NO_LIBRARY;
}

void devx_destroy(struct devx_qp *qp)
{
}

#endif
