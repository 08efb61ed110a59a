// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <rdma/rdma_netlink.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "host/netlink.h"
#include "host/scan.h"

#define STATE_ERR 6

struct devices {
	const char *wanted; /* NULL for all */
	int64_t *indexes;
	size_t count;
};

bool scan_is_safe(void)
{
	AUTO_FREE char *symbols = read_value("/proc/kallsyms");

	return symbols && strstr(symbols, " rdma_restrack_begin_del");
}

static int ask_kernel(int command, int64_t device_index, mnl_cb_t each, void *results)
{
	_Alignas(struct nlmsghdr) char buffer[NETLINK_REQUEST_SIZE];
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);

	request->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command);
	request->nlmsg_flags = NLM_F_DUMP;
	if (device_index >= 0)
		mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_DEV_INDEX, device_index);
	return netlink_ask(NETLINK_RDMA, request, each, results);
}

static const char *text_in(const struct nlattr *attribute)
{
	AUTO_FREE char *escaped = attribute ? escape_string(mnl_attr_get_str(attribute)) : NULL;

	return intern(escaped);
}

static int64_t number_in(const struct nlattr *attribute)
{
	return attribute ? (int64_t)mnl_attr_get_u32(attribute) : -1;
}

static int add_device(const struct nlmsghdr *message, void *context)
{
	struct devices *devices = context;

	if (devices->wanted &&
	    !equals(devices->wanted,
		    text_in(netlink_attribute(message, 0, RDMA_NLDEV_ATTR_DEV_NAME))))
		return MNL_CB_OK;
	devices->indexes = grow(devices->indexes, devices->count, sizeof(*devices->indexes));
	devices->indexes[devices->count++] =
		number_in(netlink_attribute(message, 0, RDMA_NLDEV_ATTR_DEV_INDEX));
	return MNL_CB_OK;
}

static const char *end_of(const struct nlattr *nest)
{
	return (const char *)mnl_attr_get_payload(nest) + mnl_attr_get_payload_len(nest);
}

static const struct nlattr *find_nested(const struct nlattr *nest, int type)
{
	return netlink_find(mnl_attr_get_payload(nest), end_of(nest), type);
}

static int add_qps_in_error(const struct nlmsghdr *message, void *found)
{
	const struct nlattr *state, *entry,
		*table = netlink_attribute(message, 0, RDMA_NLDEV_ATTR_RES_QP);
	struct observation qp = empty_observation();

	qp.reporter = "netlink";
	qp.device = text_in(netlink_attribute(message, 0, RDMA_NLDEV_ATTR_DEV_NAME));
	for (entry = table ? find_nested(table, RDMA_NLDEV_ATTR_RES_QP_ENTRY) : NULL; entry;
	     entry = netlink_find(mnl_attr_next(entry), end_of(table),
				  RDMA_NLDEV_ATTR_RES_QP_ENTRY)) {
		state = find_nested(entry, RDMA_NLDEV_ATTR_RES_STATE);
		if (!state || mnl_attr_get_u8(state) != STATE_ERR)
			continue;
		qp.port = number_in(find_nested(entry, RDMA_NLDEV_ATTR_PORT_INDEX));
		qp.local.qpn = number_in(find_nested(entry, RDMA_NLDEV_ATTR_RES_LQPN));
		qp.peer.qpn = number_in(find_nested(entry, RDMA_NLDEV_ATTR_RES_RQPN));
		qp.pid = number_in(find_nested(entry, RDMA_NLDEV_ATTR_RES_PID));
		qp.owner = text_in(find_nested(entry, RDMA_NLDEV_ATTR_RES_KERN_NAME));
		observations_add(found, &qp);
	}
	return MNL_CB_OK;
}

const char *scan_for_errors(const char *device, struct observations *found)
{
	struct devices devices = { device };
	int err = ask_kernel(RDMA_NLDEV_CMD_GET, -1, add_device, &devices);
	size_t i;

	for (i = 0; !err && i < devices.count; i++)
		err = ask_kernel(RDMA_NLDEV_CMD_RES_QP_GET, devices.indexes[i], add_qps_in_error,
				 found);
	free(devices.indexes);
	if (err)
		return intern_format("cannot list QPs over RDMA netlink: %s", strerror(err));
	if (device && !devices.count)
		return intern_format("there is no RDMA device '%s'", device);
	return NULL;
}
