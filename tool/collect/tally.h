/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Failures by device and cause, since the module was loaded. The module's records are evicted, and
 * its counters go with their device, so the totals are carried from one reading to the next.
 */
#ifndef TOOL_COLLECT_TALLY_H
#define TOOL_COLLECT_TALLY_H

#include "input/source.h"
#include "report/metrics.h"

/*
 * For this host, the caller holds the lock "tally", and read the @counters before @source, so each
 * failure in them has had its record. For a dump they are NULL, and only its records count.
 */
void tally_failures(struct failure_totals *totals, const struct source *source,
		    const char *counters);

#endif
