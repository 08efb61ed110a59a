// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <ifaddrs.h>
#include <linux/rtnetlink.h>
#include <stdio.h>

#include "base/text.h"
#include "host/netlink.h"
#include "host/network.h"

struct neighbour_search {
	union socket_address address;
	int interface;
	int state;
};

bool parse_address(const char *text, union socket_address *address)
{
	memset(address, 0, sizeof(*address));
	if (text && inet_pton(AF_INET, text, &address->v4.sin_addr) == 1)
		address->any.sa_family = AF_INET;
	else if (text && inet_pton(AF_INET6, text, &address->v6.sin6_addr) == 1)
		address->any.sa_family = AF_INET6;
	return address->any.sa_family;
}

static bool is_address(const union socket_address *address, int family, const void *bytes)
{
	if (family != address->any.sa_family)
		return false;
	if (family == AF_INET)
		return !memcmp(bytes, &address->v4.sin_addr, sizeof(address->v4.sin_addr));
	return !memcmp(bytes, &address->v6.sin6_addr, sizeof(address->v6.sin6_addr));
}

static bool is_socket_address(const union socket_address *a, const union socket_address *b)
{
	return is_address(a, b->any.sa_family,
			  b->any.sa_family == AF_INET ? (const void *)&b->v4.sin_addr :
							(const void *)&b->v6.sin6_addr);
}

bool same_address(const char *first, const char *second)
{
	union socket_address a, b;

	return parse_address(first, &a) && parse_address(second, &b) && is_socket_address(&a, &b);
}

bool interface_with_address(const char *text, char name[IF_NAMESIZE])
{
	struct ifaddrs *all, *entry;
	union socket_address wanted;
	bool found = false;

	if (!parse_address(text, &wanted) || getifaddrs(&all))
		return false;
	for (entry = all; entry && !found; entry = entry->ifa_next) {
		found = entry->ifa_addr &&
			is_socket_address(&wanted, (const void *)entry->ifa_addr);
		if (found)
			snprintf(name, IF_NAMESIZE, "%s", entry->ifa_name);
	}
	freeifaddrs(all);
	return found;
}

static int consider_neighbour(const struct nlmsghdr *message, void *context)
{
	const struct ndmsg *entry = mnl_nlmsg_get_payload(message);
	const struct nlattr *address = netlink_attribute(message, sizeof(*entry), NDA_DST);
	struct neighbour_search *search = context;

	if (address && entry->ndm_ifindex == search->interface &&
	    is_address(&search->address, entry->ndm_family, mnl_attr_get_payload(address)))
		search->state = entry->ndm_state;
	return MNL_CB_OK;
}

const char *neighbour_state(const char *interface, const char *address)
{
	static const char *const states[] = { "incomplete", "reachable", "stale", "delay",
					      "probe",	    "failed",	 "noarp", "permanent" };
	struct neighbour_search search = { .interface = (int)if_nametoindex(interface) };
	_Alignas(struct nlmsghdr) char buffer[NETLINK_REQUEST_SIZE];
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	struct ndmsg *wanted = mnl_nlmsg_put_extra_header(request, sizeof(*wanted));

	if (!parse_address(address, &search.address))
		return NULL;
	request->nlmsg_type = RTM_GETNEIGH;
	request->nlmsg_flags = NLM_F_DUMP;
	wanted->ndm_family = search.address.any.sa_family;
	netlink_ask(NETLINK_ROUTE, request, consider_neighbour, &search);
	return search.state & 0xff ? states[__builtin_ctz(search.state)] : NULL;
}
