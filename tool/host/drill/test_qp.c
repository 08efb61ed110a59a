// SPDX-License-Identifier: GPL-2.0
#include <ifaddrs.h>
#include <rdma/rdma_cma.h>

#include "base/map.h"
#include "base/text.h"
#include "host/drill/loopback.h"
#include "host/drill/test_qp.h"

static const char *fail_looped_qp(struct ibv_context *verbs, uint32_t *qpn)
{
	AUTO_LOOPBACK struct loopback loop = { verbs };
	const char *problem = loopback_open(&loop) ?: loopback_add(&loop, 1);

	if (problem)
		return problem;
	*qpn = loop.qps[0]->qp_num;
	problem = loopback_connect(&loop, loop.qps[0], *qpn) ?:
			  loopback_post(&loop, loop.qps[0], WRITE_WITH_WRONG_KEY);
	if (!problem)
		loopback_await(&loop);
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
	struct ibv_qp_init_attr init = { .cap = { 4, 4, 1, 1 }, .qp_type = IBV_QPT_RC };

	if (rdma_resolve_addr(id, NULL, address, DRILL_PATIENCE_SECONDS * 1000) ||
	    rdma_resolve_route(id, DRILL_PATIENCE_SECONDS * 1000) ||
	    rdma_create_qp(id, NULL, &init))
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

const char *fail_test_qp(const char *device, uint32_t *qpn)
{
	struct ibv_context *verbs;
	const char *problem = open_verbs(device, &verbs);

	if (problem)
		return problem;
	if (verbs->device->transport_type == IBV_TRANSPORT_IWARP)
		problem = connect_to_nobody(device, qpn);
	else
		problem = fail_looped_qp(verbs, qpn);
	ibv_close_device(verbs);
	return problem;
}
