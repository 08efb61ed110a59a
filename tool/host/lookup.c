// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "host/lookup.h"
#include "model/facts.h"

#define MAX_DETAIL 1024
#define FRESH_SECONDS 300

void put_detail(struct details *found, enum key key, const char *value)
{
	struct text escaped = {};

	if (key == KEY_NONE || !value || !*value)
		return;
	text_escape(&escaped, value, strnlen(value, MAX_DETAIL));
	found->items = grow(found->items, found->count, sizeof(*found->items));
	found->items[found->count++] = (struct detail){ key, escaped.data };
}

void details_free(struct details *found)
{
	while (found->count)
		free(found->items[--found->count].value);
	free(found->items);
	found->items = NULL;
}

bool is_fresh(const struct record *record)
{
	return record_is(record, KEY_STATUS, "live") ||
	       monotonic_now() - origin_mono(record) < FRESH_SECONDS;
}
