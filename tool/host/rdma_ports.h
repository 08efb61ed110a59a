/* SPDX-License-Identifier: GPL-2.0 */
/* The host's RDMA ports, as the RDMA core shows them. None of this needs the module. */
#ifndef TOOL_HOST_RDMA_PORTS_H
#define TOOL_HOST_RDMA_PORTS_H

#include "base/map.h"
#include "model/record.h"

#define RDMA_DEVICES "/sys/class/infiniband"
#define NET_DEVICES "/sys/class/net"

struct rdma_port {
	const char *device; /* interned */
	unsigned int number;
};

struct rdma_ports {
	struct rdma_port *items;
	size_t count;
};

/* It asks no driver, and so cannot hang. The caller frees @ports->items. */
void list_rdma_ports(struct rdma_ports *ports);
/* A QP that never got a port counts for the first. */
struct rdma_port port_of_record(const struct record *record);
/* One of the port's files, interned, without a state's number. NULL if unreadable. */
const char *port_attribute(const struct rdma_port *port, const char *name);
/* Adds the network interfaces that give the port its addresses. */
void find_port_interfaces(const struct rdma_port *port, struct map *names);
/* Adds those under them, such as a bond's or a VLAN's. */
void add_lower_interfaces(struct map *names);
/* Whether hardware is behind it, and its name is safe as a program's argument. */
bool is_adapter_interface(const char *name);
/* Whether QP 1, which carries every request to connect, is known to be in ERR. */
bool management_qp_failed(const struct rdma_port *port);

#endif
