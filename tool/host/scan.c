// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <rdma/rdma_netlink.h>

#include "base/file.h"
#include "base/job.h"
#include "base/map.h"
#include "base/memory.h"
#include "host/netlink.h"
#include "host/scan.h"

#define STATE_ERR 6
#define PATIENCE_SECONDS 60

struct device {
	const char *name;
	int64_t index;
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

static int find_index(const struct nlmsghdr *message, void *context)
{
	struct device *device = context;

	if (equals(device->name, text_in(netlink_attribute(message, 0, RDMA_NLDEV_ATTR_DEV_NAME))))
		device->index = number_in(netlink_attribute(message, 0, RDMA_NLDEV_ATTR_DEV_INDEX));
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

static void add_qp(json *qps, const struct nlattr *entry)
{
	const struct nlattr *state = find_nested(entry, RDMA_NLDEV_ATTR_RES_STATE);
	json *qp = json_object_new_object();
	char qpn[24];

	snprintf(qpn, sizeof(qpn), "%jd", number_in(find_nested(entry, RDMA_NLDEV_ATTR_RES_LQPN)));
	json_object_object_add(qps, qpn, qp);
	if (!state || mnl_attr_get_u8(state) != STATE_ERR)
		return;
	put_string(qp, "state", "ERR");
	put_known_number(qp, "port", number_in(find_nested(entry, RDMA_NLDEV_ATTR_PORT_INDEX)));
	put_known_number(qp, "rqpn", number_in(find_nested(entry, RDMA_NLDEV_ATTR_RES_RQPN)));
}

static int add_qps(const struct nlmsghdr *message, void *qps)
{
	const struct nlattr *entry, *table = netlink_attribute(message, 0, RDMA_NLDEV_ATTR_RES_QP);

	for (entry = table ? find_nested(table, RDMA_NLDEV_ATTR_RES_QP_ENTRY) : NULL; entry;
	     entry = netlink_find(mnl_attr_next(entry), end_of(table),
				  RDMA_NLDEV_ATTR_RES_QP_ENTRY))
		add_qp(qps, entry);
	return MNL_CB_OK;
}

/* Prints the QPs as JSON, or else what went wrong. */
static void print_qps(const void *name)
{
	struct device device = { name, -1 };
	int err = ask_kernel(RDMA_NLDEV_CMD_GET, -1, find_index, &device);
	json *qps = json_object_new_object();

	if (!err)
		err = device.index < 0 ?
			      ENODEV :
			      ask_kernel(RDMA_NLDEV_CMD_RES_QP_GET, device.index, add_qps, qps);
	fputs(err ? strerror(err) : json_object_to_json_string(qps), stdout);
	json_object_put(qps);
}

/* In a child, since a hung adapter holds the listing in the kernel. */
const char *scan_list_qps(const char *device, json **qps)
{
	struct job job = { .function = print_qps, .context = device };
	const char *problem = NULL;

	run_jobs(&job, 1, PATIENCE_SECONDS);
	*qps = job.problem ? NULL : json_tokener_parse(text_of(&job.output));
	if (!*qps)
		problem = intern_format("cannot list QPs over RDMA netlink: %s",
					job.problem ?: text_of(&job.output));
	text_free(&job.output);
	return problem;
}
