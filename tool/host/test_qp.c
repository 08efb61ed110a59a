// SPDX-License-Identifier: GPL-2.0
#include <ifaddrs.h>
#include <poll.h>
#include <rdma/rdma_cma.h>

#include "base/clock.h"
#include "base/map.h"
#include "base/text.h"
#include "host/test_qp.h"

#define PATIENCE_SECONDS 30
#define MAX_GIDS 255
#define WRONG_KEY 0x5a5a00

static const char *could_not(const char *step)
{
	return intern_format("the drill could not %s: %m", step);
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

static const char *connect_to_itself(struct ibv_qp *qp)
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
		return "the device has no active port";
	attr.ah_attr = (struct ibv_ah_attr){ .dlid = port.lid, .port_num = attr.port_num };
	if (port.link_layer == IBV_LINK_LAYER_ETHERNET)
		choose_gid(qp->context, &attr.ah_attr);
	if (ibv_modify_qp(qp, &attr,
			  IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS))
		return could_not("move its QP to INIT");
	attr.qp_state = IBV_QPS_RTR;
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

static const char *write_with_wrong_key(struct ibv_qp *qp, const struct ibv_mr *mr)
{
	struct ibv_sge piece = { (uintptr_t)mr->addr, mr->length, mr->lkey };
	struct ibv_send_wr *refused, request = { .sg_list = &piece,
						 .num_sge = 1,
						 .opcode = IBV_WR_RDMA_WRITE,
						 .send_flags = IBV_SEND_SIGNALED,
						 .wr.rdma.rkey = mr->rkey ^ WRONG_KEY };
	double deadline = monotonic_now() + PATIENCE_SECONDS;
	struct ibv_wc wc;

	if (ibv_post_send(qp, &request, &refused))
		return could_not("post a request");
	while (!ibv_poll_cq(qp->send_cq, 1, &wc) && monotonic_now() < deadline)
		poll(NULL, 0, 10);
	return NULL;
}

static const char *fail_looped_qp(struct ibv_context *verbs, uint32_t *qpn)
{
	static char buffer[8];
	struct ibv_pd *pd = ibv_alloc_pd(verbs);
	struct ibv_cq *cq = pd ? ibv_create_cq(verbs, 16, NULL, NULL, 0) : NULL;
	struct ibv_mr *mr = cq ? ibv_reg_mr(pd, buffer, sizeof(buffer), IBV_ACCESS_LOCAL_WRITE) :
				 NULL;
	struct ibv_qp_init_attr init = small_qp(cq);
	struct ibv_qp *qp = mr ? ibv_create_qp(pd, &init) : NULL;
	const char *problem;

	if (qp) {
		*qpn = qp->qp_num;
		problem = connect_to_itself(qp) ?: write_with_wrong_key(qp, mr);
		ibv_destroy_qp(qp);
	} else {
		problem = could_not(cq ? "create a QP" : "create a PD and a CQ");
	}
	if (mr)
		ibv_dereg_mr(mr);
	if (cq)
		ibv_destroy_cq(cq);
	if (pd)
		ibv_dealloc_pd(pd);
	return problem;
}

/* Binds *@id to an address of the device, and to a port that is then ours alone. */
static const char *bind_on_device(const char *device, struct rdma_cm_id **id)
{
	const char *problem = NULL;
	struct ifaddrs *all, *entry;

	if (getifaddrs(&all))
		return could_not("list the addresses");
	for (entry = all; entry && !*id && !problem; entry = entry->ifa_next) {
		if (!entry->ifa_addr || (entry->ifa_addr->sa_family != AF_INET &&
					 entry->ifa_addr->sa_family != AF_INET6))
			continue;
		if (rdma_create_id(NULL, id, NULL, RDMA_PS_TCP)) {
			problem = could_not("use the connection manager");
		} else if (rdma_bind_addr(*id, entry->ifa_addr) || !(*id)->verbs ||
			   !equals(ibv_get_device_name((*id)->verbs->device), device)) {
			rdma_destroy_id(*id);
			*id = NULL;
		}
	}
	freeifaddrs(all);
	return problem || *id ? problem : intern_format("%s has no IP address", device);
}

static const char *connect_to(struct rdma_cm_id *id, struct sockaddr *address, uint32_t *qpn)
{
	struct ibv_qp_init_attr init = small_qp(NULL);

	if (rdma_resolve_addr(id, NULL, address, PATIENCE_SECONDS * 1000) ||
	    rdma_resolve_route(id, PATIENCE_SECONDS * 1000) || rdma_create_qp(id, NULL, &init))
		return could_not("create a QP");
	*qpn = id->qp->qp_num;
	rdma_connect(id, NULL);
	rdma_destroy_qp(id);
	return NULL;
}

/* An iWARP QP needs a TCP connection, so this one asks for ours at a port where nobody listens. */
static const char *connect_to_nobody(const char *device, uint32_t *qpn)
{
	struct rdma_cm_id *not_listening = NULL, *id = NULL;
	const char *problem = bind_on_device(device, &not_listening) ?: bind_on_device(device, &id);

	if (id) {
		problem = connect_to(id, rdma_get_local_addr(not_listening), qpn);
		rdma_destroy_id(id);
	}
	if (not_listening)
		rdma_destroy_id(not_listening);
	return problem;
}

static const char *fail_qp_on(struct ibv_device *device, uint32_t *qpn)
{
	struct ibv_context *verbs;
	const char *problem;

	if (device->transport_type == IBV_TRANSPORT_IWARP)
		return connect_to_nobody(ibv_get_device_name(device), qpn);
	verbs = ibv_open_device(device);
	if (!verbs)
		return could_not("open the device");
	problem = fail_looped_qp(verbs, qpn);
	ibv_close_device(verbs);
	return problem;
}

const char *fail_test_qp(const char *device, uint32_t *qpn)
{
	struct ibv_device **all = ibv_get_device_list(NULL), **found = all;
	const char *problem;

	while (found && *found && !equals(ibv_get_device_name(*found), device))
		found++;
	if (found && *found)
		problem = fail_qp_on(*found, qpn);
	else
		problem = intern_format("libibverbs has no device '%s'; is its provider installed, "
					"and ib_uverbs loaded?",
					device);
	if (all)
		ibv_free_device_list(all);
	return problem;
}
