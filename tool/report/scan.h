/* SPDX-License-Identifier: GPL-2.0 */
/* The QPs that a scan has found in ERR. */
#ifndef TOOL_REPORT_SCAN_H
#define TOOL_REPORT_SCAN_H

#include "base/json.h"
#include "model/record.h"

struct scan_totals {
	size_t asked;
	size_t failed_loudly; /* with an event or a completion, and not yet torn down */
	size_t stalled;
	bool incomplete;
};

/* In the rdma tool's words. @listed is the QP in the kernel's listing, or NULL. */
json *scan_row(const struct record *record, json *listed);
/* Frees @rows. */
void print_scan(json *rows, const struct scan_totals *totals);

#endif
