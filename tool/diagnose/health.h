/* SPDX-License-Identifier: GPL-2.0 */
/* Whether this host is fit for RDMA work. A job's failures, as culprit or victim, do not count. */
#ifndef TOOL_DIAGNOSE_HEALTH_H
#define TOOL_DIAGNOSE_HEALTH_H

#include "host/rdma_ports.h"

/* The gravest first. */
enum unfitness {
	ADAPTER_FAILED,
	ADAPTER_GONE,
	PORT_DOWN,
	MANAGEMENT_QP_FAILED,
	PORT_FLAPS,
	PORT_CORRUPTS,
	UNFITNESSES
};

struct health_reason {
	enum unfitness kind;
	struct rdma_port port; /* its number is 0 for a whole adapter */
	const char *detail; /* interned; may be empty */
	bool is_over; /* and only held */
	double last_seen; /* monotonic */
};

/* Zeroed, it is empty. */
struct health {
	struct health_reason *reasons;
	size_t count;
	struct map doubts; /* its keys say what could not be told */
	size_t active_ports;
	double hold;
};

/* The lists are of shell patterns. */
struct health_settings {
	double hold;
	const char *ignored_ports;
	const char *required_ports;
	const char *devices_without_counters;
};

/* It remembers what it finds in /run, for the holds. */
void check_health(struct health *health, const struct health_settings *settings);
void health_free(struct health *health);
#define AUTO_HEALTH __attribute__((cleanup(health_free)))

#endif
