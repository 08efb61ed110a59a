/* SPDX-License-Identifier: GPL-2.0 */
/* Samples of the ports' counters, from which their rise across a failure is known. */
#ifndef TOOL_HOST_BASELINE_H
#define TOOL_HOST_BASELINE_H

#include "host/lookup.h"

/* The oldest first. */
struct baselines {
	struct text *samples;
	size_t count;
};

/* Those of the last @seconds. */
void baselines_load(struct baselines *baselines, double seconds);
void baselines_free(struct baselines *baselines);
/* Returns an errno. */
int baseline_keep(const struct text *sample);
/* In seconds; -1 if there is none. */
double baseline_age(void);
/* The "counter_" keys. */
void find_counter_details(const struct record *record, struct details *found);

#endif
