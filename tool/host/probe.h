/* SPDX-License-Identifier: GPL-2.0 */
/* Tests the path to a record's peer with ICMP echoes. */
#ifndef TOOL_HOST_PROBE_H
#define TOOL_HOST_PROBE_H

#include "model/record.h"

/* Adds the "probe_" keys to @record, and keeps them for later commands and dumps. */
void probe_run(struct record *record, const char *load_id);
/* The kept ones, through detail(). */
void find_probe_details(const struct record *record, const char *load_id);

#endif
