/* SPDX-License-Identifier: GPL-2.0 */
/* The network interface under a QP. A record keeps no reference to it, or to its namespace. */
#ifndef RDMA_QPERR_CAPTURE_INTERFACE_H
#define RDMA_QPERR_CAPTURE_INTERFACE_H

#include <linux/netdevice.h>

#include "record/record.h"

/* Under rcu_read_lock(). @netdev may be NULL. */
void qperr_interface_copy(struct qperr_interface *interface, const struct net_device *netdev);
/* Under rcu_read_lock(). Returns NULL if the namespace has gone. */
struct net *qperr_interface_net(const struct qperr_interface *interface);

/* Now that the QP has failed: takes the name and the MTU again, and looks for its address. */
void qperr_interface_refresh(struct qperr_record *rec);

#endif
