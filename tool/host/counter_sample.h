/* SPDX-License-Identifier: GPL-2.0 */
/* The counters that show faults, as lines of "\nDEV/PORT/NAME[@IFINDEX]=VALUE". */
#ifndef TOOL_HOST_COUNTER_SAMPLE_H
#define TOOL_HOST_COUNTER_SAMPLE_H

#include "host/rdma_ports.h"

struct counter_rise {
	const char *name; /* interned */
	uint64_t rise; /* over all of the port's interfaces */
	bool is_full; /* it has stopped at its maximum, so it may have missed more */
	bool is_lost; /* it was reset, or can no longer be read */
};

struct counter_rises {
	struct counter_rise *items;
	size_t count;
};

/* Adds the port's lines, with those of the Ethernet interfaces under it. */
void sample_port(struct text *sample, const struct rdma_port *port);
bool sample_has_port(const char *sample, const struct rdma_port *port);
/* It is added if need be. The name ends where a sample's would. */
struct counter_rise *rise_named(struct counter_rises *rises, const char *start);
/* Gives an item for each of the port's counters in @before. The caller frees @rises->items. */
void compare_samples(const char *before, const char *after, const struct rdma_port *port,
		     struct counter_rises *rises);

#endif
