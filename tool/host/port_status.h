/* SPDX-License-Identifier: GPL-2.0 */
/* Asks all ports at once how they are, so that an adapter that hangs costs only its own answer. */
#ifndef TOOL_HOST_PORT_STATUS_H
#define TOOL_HOST_PORT_STATUS_H

#include "host/rdma_ports.h"

struct port_status {
	struct rdma_port port;
	bool skips_counters;

	const char *state; /* such as "ACTIVE"; NULL if the port did not answer */
	bool management_qp_failed;
	bool is_complete;
	struct text sample; /* of its counters; the caller frees it */
};

/* Each needs its first two members. It sends no packet. */
void read_port_statuses(struct port_status *statuses, size_t count);

static inline bool is_active(const struct port_status *status)
{
	return starts_with(status->state, "ACTIVE");
}

#endif
