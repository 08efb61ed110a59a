/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing records by the words of a command line, such as "dev mlx5_0 since 10m". */
#ifndef TOOL_MODEL_FILTER_H
#define TOOL_MODEL_FILTER_H

#include "model/record.h"

struct filter {
	const char *device;
	const char *owner;
	const char *peer;
	const char *cause;
	double since;
	double until; /* 0 for no limit */
	int64_t after_id; /* likewise */
};

bool filter_is_empty(const struct filter *filter);
bool filter_accepts(const struct filter *filter, const struct record *record);
/* Frees the records that it does not accept. */
void filter_apply(const struct filter *filter, struct records *records);

#endif
