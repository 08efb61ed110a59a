/* SPDX-License-Identifier: GPL-2.0 */
/* What this host's udev can do. */
#ifndef TOOL_HOST_UDEV_H
#define TOOL_HOST_UDEV_H

#include <stdbool.h>

/* @rule_path is in one of the folders that the newest udev reads. */
bool udev_reads(const char *rule_path);

#endif
