// SPDX-License-Identifier: GPL-2.0
#include <linux/inetdevice.h>
#include <net/addrconf.h>

#include "capture/interface.h"

static u32 netns_of(const struct net *net)
{
	return net_eq(net, &init_net) ? 0 : net->ns.inum;
}

void qperr_interface_copy(struct qperr_interface *interface, const struct net_device *netdev)
{
	if (!netdev)
		return;
	strscpy(interface->name, netdev->name, sizeof(interface->name));
	interface->netns = netns_of(dev_net(netdev));
	interface->index = netdev->ifindex;
	interface->mtu = READ_ONCE(netdev->mtu);
}

struct net *qperr_interface_net(const struct qperr_interface *interface)
{
	struct net *net;

	for_each_net_rcu(net) {
		if (netns_of(net) == interface->netns)
			return net;
	}
	return NULL;
}

/* A link-local GID needs no address, so it cannot lose one. */
static bool has_address(struct net *net, const struct in6_addr *address)
{
	if (ipv6_addr_v4mapped(address))
		return !address->s6_addr32[3] || __ip_dev_find(net, address->s6_addr32[3], false);
#if IS_REACHABLE(CONFIG_IPV6)
	if (ipv6_addr_src_scope(address) == IPV6_ADDR_SCOPE_GLOBAL && !ipv6_addr_any(address))
		return ipv6_chk_addr(net, address, NULL, 0);
#endif
	return true;
}

static void copy_local_address(struct in6_addr *address, const struct qperr_facts *facts)
{
	const struct qperr_address *local = &facts->connection.local;

	memcpy(address, local->bytes, sizeof(*address));
	if (local->family == AF_INET)
		ipv6_addr_set_v4mapped(address->s6_addr32[0], address);
	else if (!local->family && facts->path.has_netdev)
		memcpy(address, facts->path.local_gid.raw, sizeof(*address));
}

void qperr_interface_refresh(struct qperr_record *rec)
{
	struct qperr_interface interface;
	struct in6_addr address;
	bool is_gone = false;
	struct net *net;

	raw_spin_lock_irq(&rec->lock);
	interface = rec->facts.interface;
	copy_local_address(&address, &rec->facts);
	raw_spin_unlock_irq(&rec->lock);
	if (!interface.index)
		return;

	rcu_read_lock();
	net = qperr_interface_net(&interface);
	if (net) {
		qperr_interface_copy(&interface, dev_get_by_index_rcu(net, interface.index));
		is_gone = !has_address(net, &address);
	}
	rcu_read_unlock();

	raw_spin_lock_irq(&rec->lock);
	rec->facts.interface = interface;
	rec->facts.address_gone = is_gone;
	raw_spin_unlock_irq(&rec->lock);
}
