/* SPDX-License-Identifier: GPL-2.0 */
/* The IP network under a QP. */
#ifndef TOOL_HOST_NETWORK_H
#define TOOL_HOST_NETWORK_H

#include <net/if.h>
#include <netinet/in.h>
#include <stdbool.h>

union socket_address {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

bool parse_address(const char *text, union socket_address *address);
/* However each is written. */
bool same_address(const char *first, const char *second);
/* The interface that has this address. */
bool interface_with_address(const char *text, char name[IF_NAMESIZE]);
/* "reachable", "stale", "failed" and so on; NULL if there is no entry. */
const char *neighbour_state(const char *interface, const char *address);

#endif
