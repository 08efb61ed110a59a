/* SPDX-License-Identifier: GPL-2.0 */
/* What the module knows of a port's or an adapter's past. Times are monotonic; 0 is never. */
#ifndef TOOL_DIAGNOSE_HEALTH_HISTORY_H
#define TOOL_DIAGNOSE_HEALTH_HISTORY_H

#include "host/rdma_ports.h"

struct device_event {
	double time;
	const char *device;
	const char *what;
};

/* Zeroed, it is empty. */
struct history {
	struct text text;
	struct device_event *events;
	size_t count;
	struct map devices; /* that they name */
};

void history_load(struct history *history);
void history_free(struct history *history);

/* @what may be followed by more words. */
double last_event(const struct history *history, const char *device, const char *what);
double first_event_after(const struct history *history, const char *device, const char *what,
			 double time);
double last_went_down(const struct history *history, const struct rdma_port *port);
unsigned int times_down_since(const struct history *history, const struct rdma_port *port,
			      double since);

/*
 * Whether it carried someone's connection in the day before @time. A QP can be set up on a port
 * that never worked, so unless the port @was_up, the connection must show that it did.
 */
bool was_in_use(const struct rdma_port *port, double time, bool was_up);

enum removal {
	REMOVED_IDLE,
	REMOVED_IN_USE,
	REMOVED_BY_FAULT,
};

enum removal judge_removal(const char *device, double time);

#endif
