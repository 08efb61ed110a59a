// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "host/netlink.h"

int netlink_ask(int protocol, struct nlmsghdr *request, mnl_cb_t each, void *context)
{
	struct mnl_socket *socket = mnl_socket_open(protocol);
	_Alignas(struct nlmsghdr) char buffer[32768];
	int err, result = MNL_CB_ERROR;
	ssize_t length;

	if (!socket)
		return errno;
	request->nlmsg_flags |= NLM_F_REQUEST | NLM_F_ACK;
	if (!mnl_socket_bind(socket, 0, MNL_SOCKET_AUTOPID) &&
	    mnl_socket_sendto(socket, request, request->nlmsg_len) > 0)
		result = MNL_CB_OK;
	while (result == MNL_CB_OK) {
		length = mnl_socket_recvfrom(socket, buffer, sizeof(buffer));
		result = length > 0 ? mnl_cb_run(buffer, length, 0, 0, each, context) :
				      MNL_CB_ERROR;
	}
	err = result == MNL_CB_ERROR ? errno : 0;
	mnl_socket_close(socket);
	return err;
}

const struct nlattr *netlink_find(const void *first, const void *end, int type)
{
	const struct nlattr *attribute = first;

	for (; mnl_attr_ok(attribute, (int)((const char *)end - (const char *)attribute));
	     attribute = mnl_attr_next(attribute)) {
		if (mnl_attr_get_type(attribute) == type)
			return attribute;
	}
	return NULL;
}

const struct nlattr *netlink_attribute(const struct nlmsghdr *message, size_t header, int type)
{
	return netlink_find(mnl_nlmsg_get_payload_offset(message, header),
			    mnl_nlmsg_get_payload_tail(message), type);
}
