/* SPDX-License-Identifier: GPL-2.0 */
/* Questions for the kernel over netlink. */
#ifndef TOOL_HOST_NETLINK_H
#define TOOL_HOST_NETLINK_H

#include <libmnl/libmnl.h>

#define NETLINK_REQUEST_SIZE 256

/* Calls @each for every answer to @request. Returns 0 or an errno. */
int netlink_ask(int protocol, struct nlmsghdr *request, mnl_cb_t each, void *context);
/* The attribute of that type among those from @first to @end, or NULL. */
const struct nlattr *netlink_find(const void *first, const void *end, int type);
const struct nlattr *netlink_attribute(const struct nlmsghdr *message, size_t header, int type);

#endif
