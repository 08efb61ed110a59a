// SPDX-License-Identifier: GPL-2.0
/* Details of the path to a QP's peer. */
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "host/lookup.h"
#include "host/network.h"
#include "model/facts.h"

struct path {
	char key[160];
	char interface[IF_NAMESIZE];
	char *mtu;
	const char *neighbour;
};

static void look_up(struct path *path, const struct record *record)
{
	const char *netdev = record_get(record, KEY_INTERFACE) ?: record_get(record, KEY_NETDEV);

	free(path->mtu);
	path->mtu = NULL;
	path->neighbour = NULL;
	snprintf(path->interface, sizeof(path->interface), "%s", netdev ?: "");
	if (!netdev && !interface_with_address(local_address(record), path->interface))
		return;
	path->mtu = read_value("/sys/class/net/%s/mtu", path->interface);
	path->neighbour = neighbour_state(path->interface, peer_address(record));
}

void find_path_details(const struct record *record, struct details *found)
{
	/* A storm's records share a few paths, and come in runs. */
	static char *ignores_ping;
	static struct path last;
	char key[sizeof(last.key)];

	/* The host of today, or its own interface of that name, says nothing about it. */
	if (!is_fresh(record) || record_get(record, KEY_NETNS))
		return;
	snprintf(key, sizeof(key), "%s %s %s",
		 record_get(record, KEY_INTERFACE)	?:
			 record_get(record, KEY_NETDEV) ?:
							  "",
		 local_address(record) ?: "", peer_address(record) ?: "");
	if (!equals(key, last.key))
		look_up(&last, record);
	memcpy(last.key, key, sizeof(key));
	put_detail(found, KEY_INTERFACE, last.interface);
	/* The module saves the MTU at the failure. One changed since then would mislead. */
	if (!has_failed(record))
		put_detail(found, KEY_INTERFACE_MTU, last.mtu);
	else
		put_detail(found, KEY_NEIGHBOUR, last.neighbour);

	if (!ignores_ping)
		ignores_ping = read_value("/proc/sys/net/ipv4/icmp_echo_ignore_all");
	if (equals(ignores_ping, "1"))
		put_detail(found, KEY_IGNORES_PING, "yes");
}
