/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing records by the words of a command line, such as "dev mlx5_0 since 10m". */
#ifndef TOOL_MODEL_FILTER_H
#define TOOL_MODEL_FILTER_H

#include "base/map.h"
#include "model/observation.h"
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
bool filter_accepts_qp(const struct filter *filter, const struct observation *qp);
/* Why it can match nothing anywhere, or nothing on these @devices; or NULL. */
const char *filter_problem(const struct filter *filter);
const char *filter_device_problem(const struct filter *filter, const struct map *devices);
/* Frees the records that it does not accept. */
void filter_apply(const struct filter *filter, struct records *records);

#endif
