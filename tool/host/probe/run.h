/* SPDX-License-Identifier: GPL-2.0 */
/* Probes paths side by side, each over RDMA and with pings at the same time. */
#ifndef TOOL_HOST_PROBE_RUN_H
#define TOOL_HOST_PROBE_RUN_H

#include "host/probe/ping.h"
#include "host/probe/request.h"

/* That many take about 3 s together. */
#define PROBES_AT_ONCE 32

struct probe {
	struct probe_path path;
	double began; /* monotonic */
	struct ping_result pings;
	struct request_result requests;
	/* Why none was sent, or NULL. Both are interned. */
	const char *ping_problem;
	const char *request_problem;
};

/* Each needs only its @path. */
void run_probes(struct probe *probes, size_t count);

#endif
