// SPDX-License-Identifier: GPL-2.0
/* Recent kernels take the table of TCP sockets from the namespace. */
#include <net/inet_hashtables.h>

static_assert(sizeof(__inet_lookup_established(NULL, 0, 0, 0, 0, 0, 0)) > 0);
