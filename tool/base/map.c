// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "base/memory.h"

static int by_key(const void *a, const void *b)
{
	return strcmp(((const struct map_entry *)a)->key, ((const struct map_entry *)b)->key);
}

struct map_entry *map_find(const struct map *map, const char *key)
{
	struct map_entry wanted = { key }, **node = tfind(&wanted, &map->root, by_key);

	return node ? *node : NULL;
}

void *map_get(const struct map *map, const char *key)
{
	const struct map_entry *entry = map_find(map, key);

	return entry ? entry->value : NULL;
}

struct map_entry *map_add(struct map *map, const char *key)
{
	struct map_entry *entry = map_find(map, key);
	size_t size;

	if (entry)
		return entry;
	size = strlen(key) + 1;
	entry = allocate(1, sizeof(*entry) + size);
	entry->key = memcpy(entry + 1, key, size);
	entry->index = map->count;
	if (!tsearch(entry, &map->root, by_key))
		out_of_memory();
	map->entries = grow(map->entries, map->count, sizeof(void *));
	map->entries[map->count++] = entry;
	return entry;
}

void map_free(struct map *map)
{
	tdestroy(map->root, free);
	free(map->entries);
	*map = (struct map){};
}

const char *intern(const char *string)
{
	static struct map strings;

	return string ? map_add(&strings, string)->key : NULL;
}

const char *intern_format(const char *format, ...)
{
	AUTO_FREE char *string = NULL;
	va_list arguments;

	va_start(arguments, format);
	if (vasprintf(&string, format, arguments) < 0)
		out_of_memory();
	va_end(arguments);
	return intern(string);
}
