/* SPDX-License-Identifier: GPL-2.0 */
/* Tests the path to a record's peer with ICMP echoes. */
#ifndef TOOL_HOST_PROBE_H
#define TOOL_HOST_PROBE_H

#include "host/lookup.h"

/* Finds the "probe_" keys, and saves them for later. Returns NULL, or what went wrong. */
const char *probe_run(const struct record *record, const char *load_id, struct details *found);
/* The saved ones. */
void find_probe_details(const struct record *record, const char *load_id, struct details *found);

#endif
