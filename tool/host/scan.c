// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <rdma/rdma_netlink.h>

#include "base/file.h"
#include "base/memory.h"
#include "host/netlink.h"
#include "host/scan.h"

#define STATE_ERR 6

bool scan_is_safe(void)
{
	AUTO_FREE char *symbols = read_value("/proc/kallsyms");

	return symbols && strstr(symbols, " rdma_restrack_begin_del");
}

static int ask(int command, int64_t device_index, mnl_cb_t each, json *results)
{
	_Alignas(struct nlmsghdr) char buffer[NETLINK_REQUEST_SIZE];
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);

	request->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command);
	request->nlmsg_flags = NLM_F_DUMP;
	if (device_index >= 0)
		mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_DEV_INDEX, device_index);
	return netlink_ask(NETLINK_RDMA, request, each, results);
}

static void put_text(json *object, const char *key, const struct nlattr *attribute)
{
	AUTO_FREE char *escaped = attribute ? escape_string(mnl_attr_get_str(attribute)) : NULL;

	put_string(object, key, escaped);
}

static void put_u32(json *object, const char *key, const struct nlattr *attribute)
{
	if (attribute)
		put_number(object, key, mnl_attr_get_u32(attribute));
}

static int take_device(const struct nlmsghdr *message, void *devices)
{
	json *device = add_object(devices);

	put_u32(device, "ifindex", netlink_attribute(message, 0, RDMA_NLDEV_ATTR_DEV_INDEX));
	put_text(device, "ifname", netlink_attribute(message, 0, RDMA_NLDEV_ATTR_DEV_NAME));
	return MNL_CB_OK;
}

static const char *end_of(const struct nlattr *nest)
{
	return (const char *)mnl_attr_get_payload(nest) + mnl_attr_get_payload_len(nest);
}

static const struct nlattr *in(const struct nlattr *nest, int type)
{
	return netlink_find(mnl_attr_get_payload(nest), end_of(nest), type);
}

static int take_qps(const struct nlmsghdr *message, void *found)
{
	const struct nlattr *state, *entry,
		*table = netlink_attribute(message, 0, RDMA_NLDEV_ATTR_RES_QP);
	json *qp;

	for (entry = table ? in(table, RDMA_NLDEV_ATTR_RES_QP_ENTRY) : NULL; entry;
	     entry = netlink_find(mnl_attr_next(entry), end_of(table),
				  RDMA_NLDEV_ATTR_RES_QP_ENTRY)) {
		state = in(entry, RDMA_NLDEV_ATTR_RES_STATE);
		if (!state || mnl_attr_get_u8(state) != STATE_ERR)
			continue;
		qp = add_object(found);
		put_text(qp, "ifname", netlink_attribute(message, 0, RDMA_NLDEV_ATTR_DEV_NAME));
		put_u32(qp, "port", in(entry, RDMA_NLDEV_ATTR_PORT_INDEX));
		put_u32(qp, "lqpn", in(entry, RDMA_NLDEV_ATTR_RES_LQPN));
		put_u32(qp, "rqpn", in(entry, RDMA_NLDEV_ATTR_RES_RQPN));
		put_string(qp, "state", "ERR");
		put_u32(qp, "pid", in(entry, RDMA_NLDEV_ATTR_RES_PID));
		put_text(qp, "owner", in(entry, RDMA_NLDEV_ATTR_RES_KERN_NAME));
	}
	return MNL_CB_OK;
}

json *scan_for_errors(const char *device)
{
	json *entry, *devices = json_object_new_array(), *found = json_object_new_array();
	int err = ask(RDMA_NLDEV_CMD_GET, -1, take_device, devices);
	bool seen = !device;
	size_t i;

	for (i = 0; !err && (entry = item_at(devices, i)); i++) {
		if (device && !equals(device, get_string(entry, "ifname")))
			continue;
		seen = true;
		err = ask(RDMA_NLDEV_CMD_RES_QP_GET,
			  json_object_get_int64(get_child(entry, "ifindex")), take_qps, found);
	}
	if (err)
		die("cannot list QPs over RDMA netlink: %s", strerror(err));
	if (!seen)
		die("there is no RDMA device '%s'", device);
	json_object_put(devices);
	return found;
}
