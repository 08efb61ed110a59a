/* SPDX-License-Identifier: GPL-2.0 */
/* The settings for automatic dumps. */
#ifndef TOOL_COLLECT_CONFIG_H
#define TOOL_COLLECT_CONFIG_H

#include "base/text.h"

#define CONFIG_PATH "/etc/rdma-qperr.conf"

struct config {
	char directory[1024];
	char ignore_owners[1024];
	uint64_t max_dumps;
	uint64_t max_size;
	double quiet;
	double source_timeout;
	char ignore_devices[1024];
	char redact_key[1024];
	bool probes;
};

/* NULL reads CONFIG_PATH, which need not exist. A bad line warns, and gives false. */
bool config_load(struct config *config, const char *path);
bool config_ignores(const struct config *config, const char *owner);
bool config_ignores_device(const struct config *config, const char *device);

#endif
