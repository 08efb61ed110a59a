/* SPDX-License-Identifier: GPL-2.0 */
/* How long an incident kept a disk, a mount or a job from working. */
#ifndef REPORT_OUTAGE_H
#define REPORT_OUTAGE_H

#include "base/json.h"
#include "diagnose/group.h"

/* "ongoing", and what is known of "since", "outage_seconds", "recovered_at" and "paths_left". */
void put_outage(json *object, const struct fleet *fleet, const struct incident *incident);

#endif
