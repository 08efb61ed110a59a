/* SPDX-License-Identifier: GPL-2.0 */
/* What probes found just now. */
#ifndef TOOL_REPORT_PROBE_H
#define TOOL_REPORT_PROBE_H

#include "host/probe/run.h"
#include "report/print.h"

json *probe_report(const struct probe *probe);
/* Of an array of those. */
void draw_probe_table(FILE *out, json *rows);
/* Of a QP's report, with one of those under "probe". */
void draw_probed_qp(FILE *out, json *report);

#endif
