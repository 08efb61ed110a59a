/* SPDX-License-Identifier: GPL-2.0 */
/* Samples of the ports' counters, from which their rise across a failure is known. */
#ifndef TOOL_HOST_BASELINE_H
#define TOOL_HOST_BASELINE_H

#include "base/map.h"
#include "host/lookup.h"

/* Of the @devices, which are its keys. Returns an errno. */
int baseline_take(const struct map *devices);
/* In seconds; -1 if there is none. */
double baseline_age(void);
/* "counter_rises" and "counter_window". */
void find_counter_details(const struct record *record, struct details *found);

#endif
