// SPDX-License-Identifier: GPL-2.0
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

	for_each_net_rcu(net)
	{
		if (netns_of(net) == interface->netns)
			return net;
	}
	return NULL;
}

void qperr_interface_refresh(struct qperr_record *rec)
{
	struct qperr_interface interface;
	struct net *net;

	raw_spin_lock_irq(&rec->lock);
	interface = rec->facts.interface;
	raw_spin_unlock_irq(&rec->lock);
	if (!interface.index)
		return;

	rcu_read_lock();
	net = qperr_interface_net(&interface);
	if (net)
		qperr_interface_copy(&interface, dev_get_by_index_rcu(net, interface.index));
	rcu_read_unlock();

	raw_spin_lock_irq(&rec->lock);
	rec->facts.interface = interface;
	raw_spin_unlock_irq(&rec->lock);
}
