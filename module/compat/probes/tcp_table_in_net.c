// SPDX-License-Identifier: GPL-2.0
/* From Linux 6.1, a network namespace can have its own table of TCP sockets. */
#include <net/tcp.h>

static_assert(sizeof(init_net.ipv4.tcp_death_row.hashinfo) > 0);
