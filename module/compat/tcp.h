/* SPDX-License-Identifier: GPL-2.0 */
/* Finds a TCP connection by its addresses. */
#ifndef RDMA_QPERR_COMPAT_TCP_H
#define RDMA_QPERR_COMPAT_TCP_H

#include <net/inet6_hashtables.h>
#include <net/tcp.h>

#include "compat/features.h"

#if defined(HAVE_LOOKUP_WITHOUT_TABLE)
#define qperr_lookup(function, net, ...) function(net, __VA_ARGS__)
#elif defined(HAVE_TCP_TABLE_IN_NET)
#define qperr_lookup(function, net, ...) \
	function(net, (net)->ipv4.tcp_death_row.hashinfo, __VA_ARGS__)
#else
#define qperr_lookup(function, net, ...) function(net, &tcp_hashinfo, __VA_ARGS__)
#endif

/* checkpatch: ignore MACRO_ARG_REUSE, since @net is a plain variable. */

/* Under rcu_read_lock(). Returns a reference for sock_gen_put(), or NULL. */
static inline struct sock *qperr_tcp_find(struct net *net, int ifindex, int family,
					  const void *local, u16 local_port, const void *peer,
					  u16 peer_port)
{
	if (family == AF_INET)
		return qperr_lookup(__inet_lookup_established, net, *(const __be32 *)peer,
				    htons(peer_port), *(const __be32 *)local, local_port, ifindex,
				    0);
#if IS_ENABLED(CONFIG_IPV6)
	if (family == AF_INET6)
		return qperr_lookup(__inet6_lookup_established, net, peer, htons(peer_port), local,
				    local_port, ifindex, 0);
#endif
	return NULL;
}

#endif
