// SPDX-License-Identifier: GPL-2.0
#include <infiniband/verbs.h>
#include <rdma/rdma_netlink.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "host/netlink.h"
#include "host/rdma_ports.h"

#define MANAGEMENT_QPN 1
#define GUID_DIGITS 16

void list_rdma_ports(struct rdma_ports *ports)
{
	AUTO_GLOB glob_t found;
	size_t i;

	find_paths(&found, RDMA_DEVICES "/*/ports/[1-9]*");
	for (i = 0; i < found.gl_pathc; i++) {
		AUTO_FREE char *device = path_component(found.gl_pathv[i], 3);

		ports->items = grow(ports->items, ports->count, sizeof(*ports->items));
		ports->items[ports->count++] = (struct rdma_port){
			intern(device), strtoul(last_component(found.gl_pathv[i]), NULL, 10)
		};
	}
}

struct rdma_port port_of_record(const struct record *record)
{
	int64_t number = record_number(record, KEY_PORT);

	return (struct rdma_port){ intern(record_get(record, KEY_DEVICE) ?: ""),
				   number > 0 ? number : 1 };
}

const char *port_attribute(const struct rdma_port *port, const char *name)
{
	AUTO_FREE char *value = read_value(RDMA_DEVICES "/%s/ports/%u/%s", port->device,
					   port->number, name);
	const char *word = value ? strstr(value, ": ") : NULL;

	return intern(word ? word + 2 : value);
}

/* An IPoIB address ends with the port's GID, whose prefix may differ while the port is down. */
static bool ends_with_same_guid(const char *first, const char *second)
{
	size_t a = strlen(first), b = strlen(second), digits;

	for (digits = 0; digits < GUID_DIGITS; digits++) {
		while (a && first[a - 1] == ':')
			a--;
		while (b && second[b - 1] == ':')
			b--;
		if (!a || !b || first[--a] != second[--b])
			return false;
	}
	return true;
}

static void find_ipoib_interfaces(const struct rdma_port *port, struct map *names)
{
	const char *gid = port_attribute(port, "gids/0");
	AUTO_GLOB glob_t found;
	size_t i;

	find_paths(&found, NET_DEVICES "/*");
	for (i = 0; gid && i < found.gl_pathc; i++) {
		AUTO_FREE char *address = read_value("%s/address", found.gl_pathv[i]);

		if (address && ends_with_same_guid(address, gid))
			map_add(names, last_component(found.gl_pathv[i]));
	}
}

void find_port_interfaces(const struct rdma_port *port, struct map *names)
{
	AUTO_GLOB glob_t found = {};
	size_t i;

	if (equals(port_attribute(port, "link_layer"), "InfiniBand")) {
		find_ipoib_interfaces(port, names);
		return;
	}
	find_paths(&found, RDMA_DEVICES "/%s/ports/%u/gid_attrs/ndevs/*", port->device,
		   port->number);
	for (i = 0; i < found.gl_pathc; i++) {
		AUTO_FREE char *name = read_value("%s", found.gl_pathv[i]);

		if (name && *name)
			map_add(names, name);
	}
}

void add_lower_interfaces(struct map *names)
{
	size_t i, lower;

	for (i = 0; i < names->count; i++) {
		AUTO_GLOB glob_t links;

		find_paths(&links, NET_DEVICES "/%s/lower_*", names->entries[i]->key);
		for (lower = 0; lower < links.gl_pathc; lower++)
			map_add(names, last_component(links.gl_pathv[lower]) + strlen("lower_"));
	}
}

bool is_adapter_interface(const char *name)
{
	AUTO_FREE char *device = format_string(NET_DEVICES "/%s/device", name);

	return *name != '-' && !access(device, F_OK);
}

struct device_search {
	const char *name;
	int64_t index;
};

static int consider_device(const struct nlmsghdr *message, void *context)
{
	const struct nlattr *name = netlink_attribute(message, 0, RDMA_NLDEV_ATTR_DEV_NAME);
	const struct nlattr *index = netlink_attribute(message, 0, RDMA_NLDEV_ATTR_DEV_INDEX);
	struct device_search *search = context;

	if (name && index && equals(mnl_attr_get_str(name), search->name))
		search->index = mnl_attr_get_u32(index);
	return MNL_CB_OK;
}

static int take_state(const struct nlmsghdr *message, void *state)
{
	const struct nlattr *found = netlink_attribute(message, 0, RDMA_NLDEV_ATTR_RES_STATE);

	if (found)
		*(int *)state = mnl_attr_get_u8(found);
	return MNL_CB_STOP;
}

/* -1 if there is no such QP. */
static int qp_state(uint32_t device, uint32_t port, uint32_t id)
{
	_Alignas(struct nlmsghdr) char buffer[NETLINK_REQUEST_SIZE];
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	int state = -1;

	request->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_RES_QP_GET);
	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_DEV_INDEX, device);
	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_PORT_INDEX, port);
	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_RES_LQPN, id);
	netlink_ask(NETLINK_RDMA, request, take_state, &state);
	return state;
}

bool management_qp_failed(const struct rdma_port *port)
{
	_Alignas(struct nlmsghdr) char buffer[NETLINK_REQUEST_SIZE];
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	struct device_search search = { port->device, -1 };
	int state;

	/* On iWARP, QP 1 is anyone's. */
	if (equals(port_attribute(port, "../../node_type"), "RNIC"))
		return false;
	request->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_GET);
	request->nlmsg_flags = NLM_F_DUMP;
	netlink_ask(NETLINK_RDMA, request, consider_device, &search);
	if (search.index < 0)
		return false;
	/* Since Linux 5.11 the core files each port's QP 1 under a number of its own. */
	state = qp_state(search.index, port->number, port->number << 24 | MANAGEMENT_QPN);
	if (state < 0)
		state = qp_state(search.index, port->number, MANAGEMENT_QPN);
	return state == IBV_QPS_ERR;
}
