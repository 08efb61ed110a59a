// SPDX-License-Identifier: GPL-2.0
/* Commands that make, connect and destroy QPs. */
#include <linux/mm.h>
#include <net/ipv6.h>
#include <rdma/ib_cache.h>

#include "ulp.h"

#define MAX_QPS 70000
#define QUEUE_DEPTH 15
#define INLINE_SIZE 8
#define MAX_GIDS 16
#define NOBODY 0xfffff0
#define RC_ONLY_AT_RTR (IB_QP_MAX_DEST_RD_ATOMIC | IB_QP_MIN_RNR_TIMER)
#define RC_ONLY_AT_RTS (IB_QP_TIMEOUT | IB_QP_RETRY_CNT | IB_QP_RNR_RETRY | IB_QP_MAX_QP_RD_ATOMIC)

static void ignore_event(struct ib_event *event, void *context)
{
}

static void ignore_completion(struct ib_cq *cq, void *context)
{
}

static void find_ipv4_gid(struct ulp_side *side)
{
	const struct ib_gid_attr *attr;
	int index;

	for (index = 0; index < MAX_GIDS; index++) {
		attr = rdma_get_gid_attr(side->ibdev, 1, index);
		if (IS_ERR(attr))
			continue;
		if (!index || ipv6_addr_v4mapped((const struct in6_addr *)&attr->gid)) {
			side->gid = attr->gid;
			side->gid_index = index;
			rdma_read_gid_l2_fields(attr, NULL, side->mac);
		}
		rdma_put_gid_attr(attr);
	}
}

static struct ib_cq *create_cq(const struct ulp_settings *settings, struct ib_device *ibdev)
{
	struct ib_cq_init_attr attr = { .cqe = settings->cq_depth };

	if (settings->core_cq)
		return ib_alloc_cq(ibdev, NULL, attr.cqe, 0, IB_POLL_DIRECT);
	return ib_create_cq(ibdev, ignore_completion, settings->handlers ? ignore_event : NULL,
			    NULL, &attr);
}

static int open_side(struct ulp *ulp, struct ulp_side *side, const char *name)
{
	struct ib_srq_init_attr srq = { .event_handler = ignore_event, .attr = { 16, 1 } };
	struct ib_port_attr port;

	side->ibdev = ulp_find_device(name);
	if (!side->ibdev)
		return -ENODEV;
	if (rdma_protocol_ib(side->ibdev, 1) && !ib_query_port(side->ibdev, 1, &port))
		side->lid = port.lid;
	else
		find_ipv4_gid(side);
	side->core_cq = ulp->settings.core_cq;
	side->qps = kvcalloc(MAX_QPS, sizeof(*side->qps), GFP_KERNEL);
	side->pd = __ib_alloc_pd(side->ibdev, 0, ulp->owner);
	side->cq = create_cq(&ulp->settings, side->ibdev);
	if (!side->qps || IS_ERR(side->pd) || IS_ERR(side->cq))
		return -ENOMEM;
	if (ulp->settings.srq)
		side->srq = ib_create_srq(side->pd, &srq);
	return PTR_ERR_OR_ZERO(side->srq);
}

static void destroy_qps(struct ulp_side *side)
{
	while (side->count) {
		ib_destroy_qp(side->qps[--side->count]);
		cond_resched();
	}
}

static void close_side(struct ulp_side *side)
{
	destroy_qps(side);
	if (!IS_ERR_OR_NULL(side->srq))
		ib_destroy_srq(side->srq);
	if (!IS_ERR_OR_NULL(side->cq) && side->core_cq)
		ib_free_cq(side->cq);
	else if (!IS_ERR_OR_NULL(side->cq))
		ib_destroy_cq(side->cq);
	if (!IS_ERR_OR_NULL(side->pd))
		ib_dealloc_pd(side->pd);
	kvfree(side->qps);
	memset(side, 0, sizeof(*side));
}

void ulp_close(struct ulp *ulp)
{
	ulp_cm_close(ulp);
	close_side(&ulp->client);
	close_side(&ulp->server);
}

static int create_qps(struct ulp *ulp, struct ulp_side *side, unsigned int count)
{
	if (!side->ibdev || count > MAX_QPS - side->count)
		return -ENODEV;
	while (count--) {
		struct ib_qp_init_attr init = {
			.event_handler = ulp->settings.handlers ? ignore_event : NULL,
			.send_cq = side->cq,
			.recv_cq = side->cq,
			.srq = side->srq,
			.cap = { QUEUE_DEPTH, QUEUE_DEPTH, 1, 1, INLINE_SIZE },
			.sq_sig_type = IB_SIGNAL_ALL_WR,
			.qp_type = ulp->settings.unreliable ? IB_QPT_UC : IB_QPT_RC,
		};
		struct ib_qp *qp = ib_create_qp(side->pd, &init);

		if (IS_ERR(qp))
			return PTR_ERR(qp);
		side->qps[side->count++] = qp;
		cond_resched();
	}
	return 0;
}

static int aim(struct ulp *ulp, struct ulp_side *side, struct ib_qp *qp, u32 peer_qpn)
{
	struct ulp_side *peer = side == &ulp->client ? &ulp->server : &ulp->client;
	struct ib_qp_attr attr = {
		.qp_state = IB_QPS_INIT,
		.qp_access_flags = IB_ACCESS_REMOTE_WRITE,
		.port_num = 1,
		.path_mtu = IB_MTU_1024,
		.dest_qp_num = peer_qpn,
		.sq_psn = qp->qp_num << 4,
		.rq_psn = peer_qpn << 4,
		.min_rnr_timer = 1,
		.timeout = ulp->settings.timeout,
		.retry_cnt = ulp->settings.retry,
		.ah_attr.type = peer->lid ? RDMA_AH_ATTR_TYPE_IB : RDMA_AH_ATTR_TYPE_ROCE,
	};
	int reliable = qp->qp_type == IB_QPT_RC ? ~0 : 0;
	int err;

	rdma_ah_set_port_num(&attr.ah_attr, 1);
	if (peer->lid) {
		rdma_ah_set_dlid(&attr.ah_attr, peer->lid);
	} else {
		rdma_ah_set_grh(&attr.ah_attr, &peer->gid, 0, side->gid_index, 64, 0);
		memcpy(attr.ah_attr.roce.dmac, peer->mac, ETH_ALEN);
	}
	err = ib_modify_qp(qp, &attr,
			   IB_QP_STATE | IB_QP_PKEY_INDEX | IB_QP_PORT | IB_QP_ACCESS_FLAGS);
	attr.qp_state = IB_QPS_RTR;
	if (!err)
		err = ib_modify_qp(qp, &attr,
				   IB_QP_STATE | IB_QP_AV | IB_QP_PATH_MTU | IB_QP_DEST_QPN |
					   IB_QP_RQ_PSN | (reliable & RC_ONLY_AT_RTR));
	attr.qp_state = IB_QPS_RTS;
	if (!err)
		err = ib_modify_qp(qp, &attr,
				   IB_QP_STATE | IB_QP_SQ_PSN | (reliable & RC_ONLY_AT_RTS));
	return err;
}

/* A client's QP with no partner on the server is aimed at a number that nobody has. */
static int connect_all(struct ulp *ulp, char **argv)
{
	struct ulp_side *client = &ulp->client, *server = &ulp->server;
	unsigned int i;
	int err = 0;

	for (i = 0; i < client->count && !err; i++) {
		err = aim(ulp, client, client->qps[i],
			  i < server->count ? server->qps[i]->qp_num : NOBODY);
		if (!err && i < server->count)
			err = aim(ulp, server, server->qps[i], client->qps[i]->qp_num);
		cond_resched();
	}
	return err;
}

static int move_all(struct ulp_side *side, enum ib_qp_state state)
{
	struct ib_qp_attr attr = { .qp_state = state };
	unsigned int i;
	int err = 0;

	for (i = 0; i < side->count && !err; i++) {
		err = ib_modify_qp(side->qps[i], &attr, IB_QP_STATE);
		cond_resched();
	}
	return err;
}

static int set(struct ulp *ulp, char **argv)
{
	const struct {
		const char *name;
		unsigned int *value;
	} table[] = {
		{ "cq_depth", &ulp->settings.cq_depth },
		{ "core_cq", &ulp->settings.core_cq },
		{ "handlers", &ulp->settings.handlers },
		{ "srq", &ulp->settings.srq },
		{ "timeout", &ulp->settings.timeout },
		{ "retry", &ulp->settings.retry },
		{ "like_bnxt", &ulp->settings.like_bnxt },
		{ "unreliable", &ulp->settings.unreliable },
	};
	int i;

	for (i = 0; i < ARRAY_SIZE(table); i++) {
		if (!strcmp(table[i].name, argv[0]))
			return kstrtouint(argv[1], 0, table[i].value);
	}
	return -EINVAL;
}

static int use(struct ulp *ulp, char **argv)
{
	int err;

	ulp_close(ulp);
	err = open_side(ulp, &ulp->client, argv[0]) ?: open_side(ulp, &ulp->server, argv[1]);
	if (err)
		ulp_close(ulp);
	return err;
}

/* Replies with the first QP number of each side. */
static int create(struct ulp *ulp, char **argv)
{
	int err = create_qps(ulp, &ulp->client, ulp_number(argv[0]));

	if (!err && ulp_number(argv[1]))
		err = create_qps(ulp, &ulp->server, ulp_number(argv[1]));
	return err   ?:
		       ulp_reply(ulp, "%u %u", ulp->client.count ? ulp->client.qps[0]->qp_num : 0,
				 ulp->server.count ? ulp->server.qps[0]->qp_num : 0);
}

static int destroy(struct ulp *ulp, char **argv)
{
	ulp_cm_close(ulp);
	destroy_qps(&ulp->client);
	destroy_qps(&ulp->server);
	return 0;
}

static int churn(struct ulp *ulp, char **argv)
{
	unsigned int count = ulp_number(argv[0]);
	int err = 0;

	while (count-- && !err) {
		err = create_qps(ulp, &ulp->client, 1) ?: connect_all(ulp, NULL);
		destroy_qps(&ulp->client);
	}
	return err;
}

static int move(struct ulp *ulp, char **argv)
{
	enum ib_qp_state state = strcmp(argv[0], "RESET") ? IB_QPS_ERR : IB_QPS_RESET;

	return move_all(&ulp->client, state) ?: move_all(&ulp->server, state);
}

const struct ulp_command ulp_queue_commands[] = {
	{ "set", 2, set }, /* NAME VALUE */
	{ "use", 2, use }, /* CLIENT_DEVICE SERVER_DEVICE */
	{ "create", 2, create }, /* CLIENT_QPS SERVER_QPS */
	{ "connect", 0, connect_all },
	{ "move", 1, move }, /* ERR|RESET */
	{ "destroy", 0, destroy },
	{ "churn", 1, churn }, /* COUNT */
	{}
};
