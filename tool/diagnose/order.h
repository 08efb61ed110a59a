/* SPDX-License-Identifier: GPL-2.0 */
/* Which end failed first, which address the failures share, and which failure says most. */
#ifndef TOOL_DIAGNOSE_ORDER_H
#define TOOL_DIAGNOSE_ORDER_H

#include "diagnose/fleet.h"

struct failure_order {
	const struct end *first; /* NULL if that is unknown */
	const struct end *victim; /* NULL if neither is the other's victim */
	const char *basis; /* why, or why it is unknown */
};

struct common_address {
	const char *address; /* NULL if there is none */
	const struct end *end; /* one that has the address; NULL if no input does */
	size_t connections;
	size_t total;
};

/* @end has failed, and has a peer. */
struct failure_order who_was_first(const struct end *end);
/* True for one failed end of each connection. */
bool speaks_for_connection(const struct end *end);
/* The address that most failed connections touch, if they lead to more than one other. */
struct common_address find_common(const struct fleet *fleet, struct end **failures, size_t count);

#endif
