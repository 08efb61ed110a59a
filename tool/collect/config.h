/* SPDX-License-Identifier: GPL-2.0 */
/* The settings for automatic dumps and health checks. */
#ifndef TOOL_COLLECT_CONFIG_H
#define TOOL_COLLECT_CONFIG_H

#include "diagnose/health.h"

#define CONFIG_PATH "/etc/rdma-qperr.conf"
#define MAX_LIST_SIZE 1024

struct config {
	char directory[1024];
	char ignore_owners[MAX_LIST_SIZE];
	uint64_t max_dumps;
	uint64_t max_size;
	double quiet;
	double source_timeout;
	char ignore_devices[MAX_LIST_SIZE];
	char redact_key[1024];
	bool probes;
	double health_hold;
	char ignore_ports[MAX_LIST_SIZE];
	char required_ports[MAX_LIST_SIZE];
};

/* NULL reads CONFIG_PATH, which need not exist. A bad line warns, and gives false. */
bool config_load(struct config *config, const char *path);
bool config_ignores(const struct config *config, const char *owner);
bool config_ignores_device(const struct config *config, const char *device);
/* It borrows from @config. */
struct health_settings config_health(const struct config *config);

#endif
