/* SPDX-License-Identifier: GPL-2.0 */
/* Where dumps are kept: first in /run, and then in the configured directory. */
#ifndef TOOL_COLLECT_STORE_H
#define TOOL_COLLECT_STORE_H

#include "base/paths.h"
#include "collect/config.h"
#include "input/archive.h"

#define PENDING_DIRECTORY RUN_DIRECTORY "/pending"

/* Adds @dump to the pending one of that name. Returns an errno. */
int store_stage(const char *name, const struct dump *dump);
/*
 * Adds the pending dumps to those in the directory, unless it hangs. Only with @may_rotate does it
 * make or delete any there. Returns false if a write failed.
 */
bool store_deliver(const struct config *config, bool may_rotate);
size_t store_count_pending(void);
/* The path of the kept dump that has this failure, or NULL. */
char *store_find(const struct config *config, const char *load_id, uint64_t id);
/* Returns a descriptor that holds the lock, or a negative errno: -EWOULDBLOCK if it is taken. */
int store_lock(const char *name, bool wait);

#endif
