/* SPDX-License-Identifier: GPL-2.0 */
/* Finds out beforehand whether the collector can write to its directory. */
#ifndef TOOL_COLLECT_OBSTACLE_H
#define TOOL_COLLECT_OBSTACLE_H

#include <stdbool.h>

/*
 * NULL, or else why it cannot, and the fix. It tries a file, with the service's rights if
 * @in_service. The directory need not exist yet.
 */
const char *obstacle_to_dumps(const char *directory, bool in_service);

#endif
