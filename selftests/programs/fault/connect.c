// SPDX-License-Identifier: GPL-2.0
/* Making and unmaking the two ends. */
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>

#include "fault.h"

#define RESOLVE_MS 5000
#define MAX_GIDS 16
#define REMOTE_ACCESS (IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ)

static struct sockaddr_storage parse_address(const char *host, const char *port)
{
	struct addrinfo *found, hints = { .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV };
	struct sockaddr_storage address = {};

	require(!getaddrinfo(host, port, &hints, &found), host);
	memcpy(&address, found->ai_addr, found->ai_addrlen);
	freeaddrinfo(found);
	return address;
}

static void create_qp(struct end *end)
{
	struct ibv_context *verbs = end->id->verbs;
	struct ibv_qp_init_attr init = {
		.cap = { settings.depth, settings.depth, 1, 1, 0 },
		.qp_type = IBV_QPT_RC,
	};
	uint8_t timeout = settings.timeout;

	fcntl(verbs->async_fd, F_SETFL, O_NONBLOCK);
	end->pd = ibv_alloc_pd(verbs);
	end->cq = ibv_create_cq(verbs, settings.cq, NULL, NULL, 0);
	require(end->pd && end->cq, "creating a PD and a CQ");
	end->mr = ibv_reg_mr(end->pd, end->buffer, BUFFER_SIZE,
			     IBV_ACCESS_LOCAL_WRITE | REMOTE_ACCESS);
	init.send_cq = end->cq;
	init.recv_cq = end->cq;
	require(end->mr && !rdma_create_qp(end->id, end->pd, &init), "creating a QP");
	rdma_set_option(end->id, RDMA_OPTION_ID, RDMA_OPTION_ID_ACK_TIMEOUT, &timeout, 1);
	report(end, "qpn %u", end->id->qp->qp_num);
	report(end, "cq %d", end->cq->cqe);
}

static bool has_address(const struct end *end)
{
	return has_cm_event(end, RDMA_CM_EVENT_ADDR_RESOLVED) ||
	       has_cm_event(end, RDMA_CM_EVENT_ADDR_ERROR);
}

static bool has_route(const struct end *end)
{
	return has_cm_event(end, RDMA_CM_EVENT_ROUTE_RESOLVED);
}

static void create_active(struct end *end, const char *from, const char *to)
{
	struct sockaddr_storage peer = parse_address(to, settings.port);
	struct sockaddr_storage local = parse_address(from, "0");

	require(!rdma_create_id(channel, &end->id, NULL, RDMA_PS_TCP), "rdma_create_id");
	require(!rdma_resolve_addr(end->id, (void *)&local, (void *)&peer, RESOLVE_MS),
		"rdma_resolve_addr");
	watch_until(end, has_address);
	if (has_cm_event(end, RDMA_CM_EVENT_ADDR_ERROR))
		exit(0);
	require(!rdma_resolve_route(end->id, RESOLVE_MS), "rdma_resolve_route");
	watch_until(end, has_route);
	create_qp(end);
}

void create_client(void)
{
	create_active(&client, settings.client_address, settings.server_address);
}

void start_listening(void)
{
	struct sockaddr_storage local = parse_address(settings.server_address, settings.port);
	struct rdma_cm_id *listener;

	require(!rdma_create_id(channel, &listener, NULL, RDMA_PS_TCP) &&
			!rdma_bind_addr(listener, (void *)&local) && !rdma_listen(listener, 8),
		"listening");
	report(&server, "listening");
}

static struct rdma_conn_param parameters(const struct end *end, struct region *own)
{
	*own = (struct region){ (uintptr_t)end->buffer, end->mr->rkey };
	return (struct rdma_conn_param){
		.private_data = own,
		.private_data_len = sizeof(*own),
		.responder_resources = 1,
		.initiator_depth = 1,
		.retry_count = settings.retry,
		.rnr_retry_count = settings.rnr,
	};
}

void request_connection(void)
{
	struct region own;
	struct rdma_conn_param param = parameters(&client, &own);

	if (settings.data_length >= 0) {
		param.private_data = settings.data;
		param.private_data_len = settings.data_length;
	}
	if (rdma_connect(client.id, &param)) {
		report(&client, "cm REJECTED %d", -errno);
		client.cm_events |= 1U << RDMA_CM_EVENT_REJECTED;
	}
}

static bool has_request(const struct end *end)
{
	return has_cm_event(end, RDMA_CM_EVENT_CONNECT_REQUEST);
}

void answer_request(bool accept)
{
	struct rdma_conn_param param;
	struct region own;

	watch_until(&server, has_request);
	if (!accept) {
		require(!rdma_reject(server.id, settings.data,
				     settings.data_length > 0 ? settings.data_length : 0),
			"rdma_reject");
		return;
	}
	create_qp(&server);
	param = parameters(&server, &own);
	require(!rdma_accept(server.id, &param), "rdma_accept");
}

static int find_gid_index(const struct rdma_cm_id *id)
{
	struct ibv_gid_entry entry;
	int index;

	for (index = 0; index < MAX_GIDS; index++) {
		if (!ibv_query_gid_ex(id->verbs, id->port_num, index, &entry, 0) &&
		    !memcmp(&entry.gid, &id->route.addr.addr.ibaddr.sgid, sizeof(entry.gid)))
			break;
	}
	return index;
}

static void aim(struct end *end, const struct end *peer)
{
	struct ibv_qp_attr attr = {
		.qp_state = IBV_QPS_RTR,
		.path_mtu = IBV_MTU_1024,
		.dest_qp_num = peer->id->qp->qp_num,
		.sq_psn = end->id->qp->qp_num << 8,
		.rq_psn = peer->id->qp->qp_num << 8,
		.qp_access_flags = REMOTE_ACCESS,
		.ah_attr = { .is_global = 1, .port_num = end->id->port_num },
		.max_rd_atomic = 1,
		.max_dest_rd_atomic = 1,
		.min_rnr_timer = 1,
		.timeout = settings.timeout,
		.retry_cnt = settings.retry,
		.rnr_retry = settings.rnr,
	};

	attr.ah_attr.grh.dgid = end->id->route.addr.addr.ibaddr.dgid;
	attr.ah_attr.grh.sgid_index = find_gid_index(end->id);
	attr.ah_attr.grh.hop_limit = 64;
	require(!ibv_modify_qp(end->id->qp, &attr,
			       IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN |
				       IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC |
				       IBV_QP_MIN_RNR_TIMER | IBV_QP_ACCESS_FLAGS),
		"moving to RTR");
	attr.qp_state = IBV_QPS_RTS;
	require(!ibv_modify_qp(end->id->qp, &attr,
			       IBV_QP_STATE | IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT |
				       IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC),
		"moving to RTS");
	end->peer = (struct region){ (uintptr_t)peer->buffer, peer->mr->rkey };
}

/* As NCCL and UCX connect: no packet is sent until the first request. */
void connect_bare(void)
{
	create_client();
	create_active(&server, settings.server_address, settings.client_address);
	aim(&client, &server);
	aim(&server, &client);
}

void destroy_end(struct end *end)
{
	struct ibv_qp_init_attr init;
	struct ibv_qp_attr attr = {};

	if (end->cq) {
		if (!ibv_query_qp(end->id->qp, &attr, IBV_QP_STATE, &init))
			report(end, "state %d", attr.qp_state);
		report(end, "flushes %u", end->flushes);
		rdma_destroy_qp(end->id);
		ibv_dereg_mr(end->mr);
		ibv_destroy_cq(end->cq);
		ibv_dealloc_pd(end->pd);
	}
	if (end->id)
		rdma_destroy_id(end->id);
	*end = (struct end){ .name = end->name };
}
