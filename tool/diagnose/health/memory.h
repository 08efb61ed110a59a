/* SPDX-License-Identifier: GPL-2.0 */
/* What one health check leaves for the next. A new load of the module starts afresh. */
#ifndef TOOL_DIAGNOSE_HEALTH_MEMORY_H
#define TOOL_DIAGNOSE_HEALTH_MEMORY_H

#include "diagnose/health.h"

/* Adds the reasons that were found before, as over; and the names of the ports that were up. */
void recall_health(struct health *health, struct map *ports_seen_up);
void remember_health(const struct health *health, const struct map *ports_seen_up);
/* Adds a reason, or renews the one of that kind and port. */
void add_reason(struct health *health, const struct health_reason *reason);

#endif
