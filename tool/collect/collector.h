/* SPDX-License-Identifier: GPL-2.0 */
/* Saves every failure and stall once, in one dump for each storm. */
#ifndef TOOL_COLLECT_COLLECTOR_H
#define TOOL_COLLECT_COLLECTOR_H

#include "collect/config.h"

/* Returns when nothing is new. False means that something waits for the next try. */
bool collect(const struct config *config);
/* The same, but it only updates the records that dumps have already, and deletes no dump. */
bool collect_changes(const struct config *config);

#endif
