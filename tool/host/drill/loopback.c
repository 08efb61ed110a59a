// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <netinet/in.h>
#include <poll.h>

#include "base/clock.h"
#include "base/map.h"
#include "base/text.h"
#include "host/drill/loopback.h"

#define MAX_GIDS 255
#define WRONG_KEY 0x5a5a00
#define RNR_RETRY_FOR_EVER 7

const char *could_not(const char *step)
{
	return intern_format("the drill could not %s: %m", step);
}

const char *open_verbs(const char *device, struct ibv_context **verbs)
{
	struct ibv_device **all = ibv_get_device_list(NULL), **found = all;
	const char *problem;

	while (found && *found && !equals(ibv_get_device_name(*found), device))
		found++;
	if (found && *found) {
		*verbs = ibv_open_device(*found);
		problem = *verbs ? NULL : could_not("open the device");
	} else {
		problem = intern_format("libibverbs has no device '%s'; is its provider installed, "
					"and ib_uverbs loaded?",
					device);
	}
	if (all)
		ibv_free_device_list(all);
	return problem;
}

/* An IPv4 GID if the port has one, and RoCE v2's comes after v1's. */
static void choose_gid(struct ibv_context *verbs, struct ibv_ah_attr *path)
{
	union ibv_gid gid;
	int index;

	path->is_global = 1;
	path->grh.hop_limit = 1;
	for (index = 0; index < MAX_GIDS && !ibv_query_gid(verbs, path->port_num, index, &gid);
	     index++) {
		if (!index || IN6_IS_ADDR_V4MAPPED((struct in6_addr *)&gid)) {
			path->grh.dgid = gid;
			path->grh.sgid_index = index;
		}
	}
}

static const char *choose_path(struct ibv_context *verbs, struct ibv_ah_attr *path)
{
	struct ibv_port_attr port = {};

	path->port_num = 1;
	while (!ibv_query_port(verbs, path->port_num, &port) && port.state != IBV_PORT_ACTIVE)
		path->port_num++;
	if (port.state != IBV_PORT_ACTIVE)
		return "the device has no active port";
	path->dlid = port.lid;
	if (port.link_layer == IBV_LINK_LAYER_ETHERNET || port.flags & IBV_QPF_GRH_REQUIRED)
		choose_gid(verbs, path);
	return NULL;
}

const char *loopback_open(struct loopback *loop)
{
	static char buffer[8];

	loop->opened_at = monotonic_now();
	loop->pd = ibv_alloc_pd(loop->verbs);
	loop->cq = loop->pd ? ibv_create_cq(loop->verbs, 32, NULL, NULL, 0) : NULL;
	if (!loop->cq)
		return could_not("create a PD and a CQ");
	loop->mr = ibv_reg_mr(loop->pd, buffer, sizeof(buffer),
			      IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE);
	return loop->mr ? choose_path(loop->verbs, &loop->path) : could_not("register memory");
}

/* In the order of their making, so that a requester goes before its responder. */
void loopback_close(struct loopback *loop)
{
	int i;

	for (i = 0; i < loop->qp_count; i++)
		ibv_destroy_qp(loop->qps[i]);
	if (loop->srq)
		ibv_destroy_srq(loop->srq);
	if (loop->mr)
		ibv_dereg_mr(loop->mr);
	if (loop->cq)
		ibv_destroy_cq(loop->cq);
	if (loop->pd)
		ibv_dealloc_pd(loop->pd);
	*loop = (struct loopback){ .verbs = loop->verbs };
}

const char *loopback_add(struct loopback *loop, int count)
{
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_INIT,
				    .qp_access_flags = IBV_ACCESS_REMOTE_WRITE,
				    .port_num = loop->path.port_num };

	while (count--) {
		struct ibv_qp_init_attr init = { .send_cq = loop->cq,
						 .recv_cq = loop->cq,
						 .srq = loop->srq,
						 .cap = { 4, 4, 1, 1 },
						 .qp_type = IBV_QPT_RC };
		struct ibv_qp *qp = ibv_create_qp(loop->pd, &init);

		if (!qp)
			return could_not("create a QP");
		loop->qps[loop->qp_count++] = qp;
		if (ibv_modify_qp(qp, &attr,
				  IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT |
					  IBV_QP_ACCESS_FLAGS))
			return could_not("move its QP to INIT");
	}
	return NULL;
}

const char *loopback_share_receives(struct loopback *loop)
{
	struct ibv_srq_init_attr init = { .attr = { .max_wr = 4, .max_sge = 1 } };

	loop->srq = ibv_create_srq(loop->pd, &init);
	return loop->srq ? NULL : could_not("create an SRQ");
}

const char *loopback_connect(const struct loopback *loop, struct ibv_qp *qp, uint32_t peer)
{
	struct ibv_qp_attr attr = {
		.qp_state = IBV_QPS_RTR,
		.path_mtu = IBV_MTU_256,
		.dest_qp_num = peer,
		.ah_attr = loop->path,
		.timeout = 14,
		.retry_cnt = 2,
		.rnr_retry = RNR_RETRY_FOR_EVER,
	};

	if (ibv_modify_qp(qp, &attr,
			  IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN |
				  IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER))
		return could_not("move its QP to RTR");
	attr.qp_state = IBV_QPS_RTS;
	if (ibv_modify_qp(qp, &attr,
			  IBV_QP_STATE | IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT |
				  IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC))
		return could_not("move its QP to RTS");
	return NULL;
}

const char *loopback_add_pair(struct loopback *loop)
{
	struct ibv_qp **pair = &loop->qps[loop->qp_count];
	const char *problem = loopback_add(loop, 2);

	problem = problem ?: loopback_connect(loop, pair[0], pair[1]->qp_num);
	problem = problem ?: loopback_connect(loop, pair[1], pair[0]->qp_num);
	return problem ?: loopback_run(loop, pair[0], GOOD_WRITE, IBV_WC_SUCCESS);
}

const char *loopback_post(const struct loopback *loop, struct ibv_qp *qp, enum request request)
{
	const struct ibv_mr *mr = loop->mr;
	struct ibv_sge piece = { (uintptr_t)mr->addr, mr->length, mr->lkey };
	struct ibv_send_wr *refused, wr = { .sg_list = &piece,
					    .num_sge = 1,
					    .opcode = IBV_WR_RDMA_WRITE,
					    .send_flags = IBV_SEND_SIGNALED,
					    .wr.rdma = { piece.addr, mr->rkey } };

	if (request == WRITE_WITH_WRONG_KEY)
		wr.wr.rdma.rkey ^= WRONG_KEY;
	if (request == SEND)
		wr.opcode = IBV_WR_SEND;
	errno = ibv_post_send(qp, &wr, &refused);
	return errno ? could_not("post a request") : NULL;
}

int loopback_await(const struct loopback *loop)
{
	double deadline = monotonic_now() + DRILL_PATIENCE_SECONDS;
	struct ibv_wc wc;
	int count;

	while (!(count = ibv_poll_cq(loop->cq, 1, &wc)) && monotonic_now() < deadline)
		poll(NULL, 0, 10);
	return count > 0 ? (int)wc.status : -1;
}

static const char *expect_status(const struct loopback *loop, int wanted)
{
	int status = loopback_await(loop);

	if (status < 0)
		return "a request between two QPs of this port did not complete";
	if (status != wanted)
		return intern_format("a request between two QPs of this port had status %d, not %d",
				     status, wanted);
	return NULL;
}

const char *loopback_run(const struct loopback *loop, struct ibv_qp *qp, enum request request,
			 enum ibv_wc_status status)
{
	return loopback_post(loop, qp, request) ?: expect_status(loop, status);
}

const char *loopback_drain(const struct loopback *loop, struct ibv_qp *qp)
{
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_ERR };
	struct ibv_recv_wr *refused, receive = {};

	errno = ibv_post_recv(qp, &receive, &refused) ?: ibv_modify_qp(qp, &attr, IBV_QP_STATE);
	if (errno)
		return could_not("stop its QP");
	return expect_status(loop, IBV_WC_WR_FLUSH_ERR) ?:
		       loopback_run(loop, qp, GOOD_WRITE, IBV_WC_WR_FLUSH_ERR);
}
