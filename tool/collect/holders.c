// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "collect/holders.h"
#include "model/facts.h"

#define FULL_LIST 16384
#define ASSURED_RECORDS 1024

const char *holder_of(const struct record *record)
{
	int64_t uid = record_number(record, KEY_UID);

	if (!is_process(record))
		return intern(KERNEL_HOLDER);
	/* The module, too, takes a process that it could not identify for root's. */
	return intern_format("%jd", uid < 0 ? 0 : uid);
}

size_t count_of(const struct map_entry *holder)
{
	return holder ? (uintptr_t)holder->value : 0;
}

size_t count_for(struct map *counts, const char *holder, size_t more)
{
	struct map_entry *entry = map_add(counts, holder);

	/* NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed */
	entry->value = (void *)(count_of(entry) + more);
	return count_of(entry);
}

void count_holders(struct map *counts, const struct records *records)
{
	size_t i;

	for (i = 0; i < records->count; i++)
		count_for(counts, holder_of(records->items[i]), 1);
}

void write_holders(struct text *text, const struct map *counts)
{
	size_t i;

	for (i = 0; i < counts->count; i++)
		text_add(text, "%s%s=%zu", i ? " " : "", counts->entries[i]->key,
			 count_of(counts->entries[i]));
}

void parse_holders(struct map *counts, const char *text)
{
	AUTO_FREE char *words = copy_string(text);
	char *word, *cursor = words;
	uint64_t count;

	while ((word = strsep(&cursor, " "))) {
		const char *holder = strsep(&word, "=");

		if (parse_number(word, &count) && count && count <= UINT32_MAX)
			count_for(counts, holder, count);
	}
}

bool has_room_for(struct map *counts, size_t total, const struct record *record)
{
	const char *holder = holder_of(record);

	return (total < FULL_LIST || count_for(counts, holder, 0) < ASSURED_RECORDS) &&
	       count_for(counts, holder, 1);
}
