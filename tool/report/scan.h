/* SPDX-License-Identifier: GPL-2.0 */
/* The QPs that a scan has found in ERR. */
#ifndef TOOL_REPORT_SCAN_H
#define TOOL_REPORT_SCAN_H

#include "base/json.h"
#include "model/observation.h"

/* One QP, as the driver and as its record have it, in the rdma tool's words. */
json *scan_row(const struct observation *found, const struct observation *recorded);
void draw_scan(FILE *out, json *found);

#endif
