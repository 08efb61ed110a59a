/* SPDX-License-Identifier: GPL-2.0 */
/* A journal entry carries its record's keys, in capitals. This makes the record again. */
#ifndef TOOL_INPUT_JOURNAL_ENTRY_H
#define TOOL_INPUT_JOURNAL_ENTRY_H

#include "input/log/reader.h"
#include "input/snapshot.h"

/* Between the record's events, in the field EVENTS. */
#define EVENT_SEPARATOR "; "

/* The keys that an entry carries. Ends with KEY_NONE. */
extern const enum key journalled_keys[];

/* Such as "PEER_QPN". Interned. */
const char *journal_field_name(enum key key);
/* Returns false if the entry is of no QP. */
bool snapshot_of_entry(struct snapshot *snapshot, const struct exported_entry *entry);

#endif
