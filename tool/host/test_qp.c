// SPDX-License-Identifier: GPL-2.0
#include <ifaddrs.h>
#include <poll.h>
#include <rdma/rdma_cma.h>

#include "base/clock.h"
#include "base/text.h"
#include "host/test_qp.h"

#define PATIENCE_SECONDS 30
#define MAX_GIDS 255
#define WRONG_KEY 0x5a5a00

static void require(bool done, const char *step)
{
	if (!done)
		die("the drill could not %s: %m", step);
}

static struct ibv_qp_init_attr small_qp(struct ibv_cq *cq)
{
	return (struct ibv_qp_init_attr){
		.send_cq = cq, .recv_cq = cq, .cap = { 4, 4, 1, 1 }, .qp_type = IBV_QPT_RC
	};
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

static void connect_to_itself(struct ibv_qp *qp)
{
	struct ibv_qp_attr attr = {
		.qp_state = IBV_QPS_INIT,
		.path_mtu = IBV_MTU_256,
		.dest_qp_num = qp->qp_num,
		.qp_access_flags = IBV_ACCESS_REMOTE_WRITE,
		.port_num = 1,
		.timeout = 14,
		.retry_cnt = 2,
	};
	struct ibv_port_attr port = {};

	while (!ibv_query_port(qp->context, attr.port_num, &port) && port.state != IBV_PORT_ACTIVE)
		attr.port_num++;
	if (port.state != IBV_PORT_ACTIVE)
		die("the device has no active port");
	attr.ah_attr = (struct ibv_ah_attr){ .dlid = port.lid, .port_num = attr.port_num };
	if (port.link_layer == IBV_LINK_LAYER_ETHERNET)
		choose_gid(qp->context, &attr.ah_attr);
	require(!ibv_modify_qp(qp, &attr,
			       IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT |
				       IBV_QP_ACCESS_FLAGS),
		"move its QP to INIT");
	attr.qp_state = IBV_QPS_RTR;
	require(!ibv_modify_qp(qp, &attr,
			       IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN |
				       IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC |
				       IBV_QP_MIN_RNR_TIMER),
		"move its QP to RTR");
	attr.qp_state = IBV_QPS_RTS;
	require(!ibv_modify_qp(qp, &attr,
			       IBV_QP_STATE | IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT |
				       IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC),
		"move its QP to RTS");
}

static uint32_t write_with_wrong_key(struct ibv_pd *pd, struct ibv_cq *cq)
{
	static char buffer[8];
	struct ibv_qp_init_attr init = small_qp(cq);
	struct ibv_mr *mr = ibv_reg_mr(pd, buffer, sizeof(buffer), IBV_ACCESS_LOCAL_WRITE);
	struct ibv_qp *qp = mr ? ibv_create_qp(pd, &init) : NULL;
	struct ibv_sge piece = { (uintptr_t)buffer, sizeof(buffer) };
	struct ibv_send_wr *refused, request = { .sg_list = &piece,
						 .num_sge = 1,
						 .opcode = IBV_WR_RDMA_WRITE,
						 .send_flags = IBV_SEND_SIGNALED };
	double deadline = monotonic_now() + PATIENCE_SECONDS;
	struct ibv_wc wc;
	uint32_t qpn;

	require(qp, "create a QP");
	connect_to_itself(qp);
	piece.lkey = mr->lkey;
	request.wr.rdma.rkey = mr->rkey ^ WRONG_KEY;
	require(!ibv_post_send(qp, &request, &refused), "post a request");
	while (!ibv_poll_cq(cq, 1, &wc) && monotonic_now() < deadline)
		poll(NULL, 0, 10);
	qpn = qp->qp_num;
	ibv_destroy_qp(qp);
	ibv_dereg_mr(mr);
	return qpn;
}

/* Bound to an address of the device, and to a port that is then ours alone. */
static struct rdma_cm_id *bind_on(const char *device)
{
	struct rdma_cm_id *id = NULL;
	struct ifaddrs *all, *entry;

	require(!getifaddrs(&all), "list the addresses");
	for (entry = all; entry && !id; entry = entry->ifa_next) {
		if (!entry->ifa_addr || (entry->ifa_addr->sa_family != AF_INET &&
					 entry->ifa_addr->sa_family != AF_INET6))
			continue;
		require(!rdma_create_id(NULL, &id, NULL, RDMA_PS_TCP),
			"use the connection manager");
		if (rdma_bind_addr(id, entry->ifa_addr) || !id->verbs ||
		    !equals(ibv_get_device_name(id->verbs->device), device)) {
			rdma_destroy_id(id);
			id = NULL;
		}
	}
	freeifaddrs(all);
	if (!id)
		die("%s has no IP address", device);
	return id;
}

/* An iWARP QP needs a TCP connection, so this one asks for ours at a port where nobody listens. */
static uint32_t connect_to_nobody(const char *device)
{
	struct rdma_cm_id *deaf = bind_on(device), *id = bind_on(device);
	struct ibv_qp_init_attr init = small_qp(NULL);
	uint32_t qpn;

	require(!rdma_resolve_addr(id, NULL, rdma_get_local_addr(deaf), PATIENCE_SECONDS * 1000) &&
			!rdma_resolve_route(id, PATIENCE_SECONDS * 1000) &&
			!rdma_create_qp(id, NULL, &init),
		"create a QP");
	qpn = id->qp->qp_num;
	rdma_connect(id, NULL);
	rdma_destroy_qp(id);
	rdma_destroy_id(id);
	rdma_destroy_id(deaf);
	return qpn;
}

uint32_t sacrifice_qp(const char *device)
{
	struct ibv_device **all = ibv_get_device_list(NULL), **found = all;
	struct ibv_context *verbs;
	struct ibv_pd *pd;
	struct ibv_cq *cq;
	uint32_t qpn;

	while (found && *found && !equals(ibv_get_device_name(*found), device))
		found++;
	if (!found || !*found)
		die("libibverbs has no device '%s'; is its provider installed, and ib_uverbs "
		    "loaded?",
		    device);
	if ((*found)->transport_type == IBV_TRANSPORT_IWARP) {
		ibv_free_device_list(all);
		return connect_to_nobody(device);
	}
	verbs = ibv_open_device(*found);
	ibv_free_device_list(all);
	require(verbs, "open the device");
	pd = ibv_alloc_pd(verbs);
	cq = ibv_create_cq(verbs, 16, NULL, NULL, 0);
	require(pd && cq, "create a PD and a CQ");
	qpn = write_with_wrong_key(pd, cq);
	ibv_destroy_cq(cq);
	ibv_dealloc_pd(pd);
	ibv_close_device(verbs);
	return qpn;
}
