// SPDX-License-Identifier: GPL-2.0
/* QPs that go through the RDMA core. */
#include "fault.h"

#include <errno.h>
#include <infiniband/mlx5dv.h>

#define RNR_TIMER 20
#define PLACE (IBV_QP_PKEY_INDEX | IBV_QP_PORT)
#define PATH (IBV_QP_AV | IBV_QP_PATH_MTU)
#define PEER (IBV_QP_DEST_QPN | IBV_QP_RQ_PSN)
#define RESPONDING (IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER)
#define SENDING                                                                 \
	(IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_SQ_PSN | \
	 IBV_QP_MAX_QP_RD_ATOMIC)

/* These calls return the error, and do not always set errno. */
static void need_success(int error, const char *what)
{
	errno = error;
	need(!error, what);
}

static struct ibv_qp_init_attr_ex attributes(struct end *end, enum ibv_qp_type type)
{
	return (struct ibv_qp_init_attr_ex){
		.send_cq = end->cq,
		.recv_cq = end->cq,
		.qp_type = type,
		.comp_mask = IBV_QP_INIT_ATTR_PD,
		.pd = end->pd,
	};
}

static struct ibv_qp *create_dc(struct end *end, struct ibv_qp_init_attr_ex *attr,
				struct mlx5dv_dc_init_attr dc)
{
	struct mlx5dv_qp_init_attr own = { .comp_mask = MLX5DV_QP_INIT_ATTR_MASK_DC,
					   .dc_init_attr = dc };
	struct ibv_qp *qp = mlx5dv_create_qp(end->context, attr, &own);

	need(qp, "mlx5dv_create_qp");
	return qp;
}

struct ibv_qp *verbs_create(struct end *end, enum transport transport)
{
	static const enum ibv_qp_type types[] = {
		[RC] = IBV_QPT_RC,
		[DC] = IBV_QPT_DRIVER,
		[XRC] = IBV_QPT_XRC_SEND,
	};
	struct ibv_qp_init_attr_ex attr = attributes(end, types[transport]);
	struct ibv_qp *qp;

	attr.sq_sig_all = 1;
	attr.cap = (struct ibv_qp_cap){ .max_send_wr = QUEUE_DEPTH, .max_send_sge = 1 };
	if (transport == DC) {
		attr.comp_mask |= IBV_QP_INIT_ATTR_SEND_OPS_FLAGS;
		attr.send_ops_flags = IBV_QP_EX_WITH_SEND | IBV_QP_EX_WITH_RDMA_WRITE;
		return create_dc(end, &attr,
				 (struct mlx5dv_dc_init_attr){ .dc_type = MLX5DV_DCTYPE_DCI });
	}
	if (transport == RC) {
		attr.srq = end->srq;
		attr.cap.max_recv_wr = QUEUE_DEPTH;
		attr.cap.max_recv_sge = 1;
	}
	qp = ibv_create_qp_ex(end->context, &attr);
	need(qp, "ibv_create_qp_ex");
	return qp;
}

/* The masks are those of the moves to INIT, RTR and RTS. It stops at one that is 0. */
static void raise_qp(struct ibv_qp *qp, const int masks[3], struct address peer)
{
	struct ibv_qp_attr attr = {
		.port_num = 1,
		.qp_access_flags = fault_is("rights") ? 0 : IBV_ACCESS_REMOTE_WRITE,
		.ah_attr = { .dlid = peer.lid, .port_num = 1 },
		.path_mtu = IBV_MTU_1024,
		.dest_qp_num = peer.qpn,
		.min_rnr_timer = RNR_TIMER,
		.timeout = options.timeout,
		.retry_cnt = options.retry_count,
		.rnr_retry = options.rnr_retry,
	};

	for (int step = 0; step < 3 && masks[step]; step++) {
		attr.qp_state = IBV_QPS_INIT + step;
		need_success(ibv_modify_qp(qp, &attr, IBV_QP_STATE | masks[step]), "ibv_modify_qp");
	}
}

void verbs_connect(struct ibv_qp *qp, enum transport transport, struct address peer)
{
	static const int masks[][3] = {
		[RC] = { PLACE | IBV_QP_ACCESS_FLAGS, PATH | PEER | RESPONDING, SENDING },
		[DC] = { PLACE, PATH, SENDING },
		[XRC] = { PLACE | IBV_QP_ACCESS_FLAGS, PATH | PEER, SENDING },
	};
	struct ibv_ah_attr way = { .dlid = peer.lid, .port_num = 1 };

	raise_qp(qp, masks[transport], peer);
	if (transport == DC && !near.ah)
		need((near.ah = ibv_create_ah(near.pd, &way)), "ibv_create_ah");
}

/* It has a number only once it is in RTR. */
struct ibv_qp *verbs_dc_target(struct end *end)
{
	static const int masks[3] = { PLACE | IBV_QP_ACCESS_FLAGS, PATH | IBV_QP_MIN_RNR_TIMER };
	struct mlx5dv_dc_init_attr dc = { .dc_type = MLX5DV_DCTYPE_DCT, .dct_access_key = DC_KEY };
	struct ibv_qp_init_attr_ex attr = attributes(end, IBV_QPT_DRIVER);
	struct ibv_qp *qp;

	attr.srq = end->srq;
	qp = create_dc(end, &attr, dc);
	raise_qp(qp, masks, (struct address){ .lid = end->lid });
	return qp;
}

void verbs_move(struct ibv_qp *qp, enum ibv_qp_state state)
{
	struct ibv_qp_attr attr = { .qp_state = state };

	need_success(ibv_modify_qp(qp, &attr, IBV_QP_STATE), "ibv_modify_qp");
}

static int post_dc(struct pair *pair, const struct ibv_send_wr *wr)
{
	struct ibv_qp_ex *qp = ibv_qp_to_qp_ex(pair->requester);

	ibv_wr_start(qp);
	qp->wr_flags = IBV_SEND_SIGNALED;
	if (wr->opcode == IBV_WR_SEND)
		ibv_wr_send(qp);
	else
		ibv_wr_rdma_write(qp, wr->wr.rdma.rkey, wr->wr.rdma.remote_addr);
	mlx5dv_wr_set_dc_addr(mlx5dv_qp_ex_from_ibv_qp_ex(qp), near.ah, pair->peer.qpn, DC_KEY);
	ibv_wr_set_sge_list(qp, wr->num_sge, wr->sg_list);
	return ibv_wr_complete(qp);
}

void verbs_post(struct pair *pair, struct ibv_send_wr *wr)
{
	struct ibv_send_wr *bad;

	if (options.kind->transport == DC)
		need_success(post_dc(pair, wr), "ibv_wr_complete");
	else
		need_success(ibv_post_send(pair->requester, wr, &bad), "ibv_post_send");
}

bool verbs_poll(struct end *end, struct completion *completion)
{
	struct ibv_wc wc;

	if (!end->cq || ibv_poll_cq(end->cq, 1, &wc) != 1)
		return false;
	*completion = (struct completion){ wc.qp_num, wc.status, wc.vendor_err };
	return true;
}
