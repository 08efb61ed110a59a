/* SPDX-License-Identifier: GPL-2.0 */
/* What a port's counters say of its link over the last minutes. */
#ifndef TOOL_DIAGNOSE_HEALTH_LINK_H
#define TOOL_DIAGNOSE_HEALTH_LINK_H

#include "host/baseline.h"
#include "host/port_status.h"

#define LINK_WINDOW_SECONDS 600

/* Its strings are interned. */
struct link_quality {
	unsigned int times_down;
	const char *corruption; /* such as "rx_crc_errors +70"; or NULL */
	const char *full_counter; /* one that could be hiding either; or NULL */
};

struct link_quality judge_link(const struct port_status *status, const struct baselines *earlier);

#endif
