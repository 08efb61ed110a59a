/* SPDX-License-Identifier: GPL-2.0 */
/* Whose a record is, for every limit that is shared: the kernel is one holder, each uid another. */
#ifndef TOOL_COLLECT_HOLDERS_H
#define TOOL_COLLECT_HOLDERS_H

#include "base/map.h"
#include "model/record.h"

#define KERNEL_HOLDER "kernel"

/* KERNEL_HOLDER, or a uid in decimal. It is interned. */
const char *holder_of(const struct record *record);

/* @counts maps each holder to a number. Returns the holder's new one. */
size_t count_for(struct map *counts, const char *holder, size_t more);
size_t count_of(const struct map_entry *holder);
void count_holders(struct map *counts, const struct records *records);
/* As a manifest has them: "kernel=2 1000=5". */
void write_holders(struct text *text, const struct map *counts);
void parse_holders(struct map *counts, const char *text);

/*
 * Whether a dump's list of @total records takes one more. Once it is full, it still takes those of
 * a holder who has few. Counts the record if so.
 */
bool has_room_for(struct map *counts, size_t total, const struct record *record);

#endif
