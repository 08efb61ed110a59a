/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing records by the words of a command line, such as "dev mlx5_0 since 10m". */
#ifndef TOOL_MODEL_FILTER_H
#define TOOL_MODEL_FILTER_H

#include "base/map.h"
#include "model/observation.h"
#include "model/record.h"

struct filter {
	const char *device; /* without the port */
	const char *owner;
	const char *peer;
	const char *cause;
	const char *verdict; /* the command applies this one */
	const char *disk;
	const char *mount;
	const char *job;
	const char *rank;
	const char *pod;
	uint64_t port; /* these four are 0 for any */
	uint64_t peer_port;
	uint64_t qpn;
	uint64_t pid;
	double since;
	double until; /* 0 for no limit */
	int64_t after_id; /* likewise */
};

bool filter_is_empty(const struct filter *filter);
/* @pattern is a shell pattern, or NULL for anything. */
bool filter_matches(const char *pattern, const char *value);
bool filter_accepts(const struct filter *filter, const struct record *record);
bool filter_accepts_qp(const struct filter *filter, const struct observation *qp);
/* Disks and mounts are known only once the host has been asked, so they are applied last. */
void filter_by_storage(const struct filter *filter, struct observations *qps);
/* Why it can match nothing anywhere, or nothing on these @devices; or NULL. */
const char *filter_problem(const struct filter *filter);
const char *filter_device_problem(const struct filter *filter, const struct map *devices);
/* Frees the records that it does not accept. */
void filter_apply(const struct filter *filter, struct records *records);

#endif
