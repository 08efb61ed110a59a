// SPDX-License-Identifier: GPL-2.0
/* What all the QPs at one end share. */
#include "fault.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

struct end near, far;

static struct ibv_context *open_device(const char *name)
{
	struct ibv_device **device = ibv_get_device_list(NULL);

	while (device && *device && strcmp(ibv_get_device_name(*device), name))
		device++;
	if (!device || !*device)
		errx(2, "no device '%s'", name);
	return ibv_open_device(*device);
}

void end_register(struct end *end)
{
	end->mr = ibv_reg_mr(end->pd, calloc(1, BUFFER_SIZE), BUFFER_SIZE,
			     IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE);
	need(end->mr, "ibv_reg_mr");
}

void end_deregister(struct end *end)
{
	if (end->mr)
		ibv_dereg_mr(end->mr);
	end->mr = NULL;
}

void end_open(struct end *end, const char *device, int cq_size, bool shared)
{
	struct ibv_srq_init_attr srq = { .attr = { QUEUE_DEPTH, 1, 0 } };
	struct ibv_port_attr port;

	need((end->context = open_device(device)), device);
	need(!ibv_query_port(end->context, 1, &port), "ibv_query_port");
	need((end->pd = ibv_alloc_pd(end->context)), "ibv_alloc_pd");
	need((end->cq = ibv_create_cq(end->context, cq_size, NULL, NULL, 0)), "ibv_create_cq");
	if (shared)
		need((end->srq = ibv_create_srq(end->pd, &srq)), "ibv_create_srq");
	end_register(end);
	end->lid = port.lid;
	fcntl(end->context->async_fd, F_SETFL, O_NONBLOCK);
}

/* Errors are ignored: the device may be gone. */
void end_close(struct end *end)
{
	if (!end->context)
		return;
	if (end->ah)
		ibv_destroy_ah(end->ah);
	if (end->srq)
		ibv_destroy_srq(end->srq);
	end_deregister(end);
	ibv_destroy_cq(end->cq);
	ibv_dealloc_pd(end->pd);
	ibv_close_device(end->context);
}
