// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>

#include "base/clock.h"
#include "model/facts.h"
#include "model/filter.h"

bool filter_is_empty(const struct filter *filter)
{
	return !filter->device && !filter->owner && !filter->peer && !filter->cause &&
	       !filter->since && !filter->until && !filter->after_id;
}

static bool matches(const char *pattern, const char *value)
{
	return !pattern || equals(pattern, value) || (value && !fnmatch(pattern, value, 0));
}

static bool is_in_time(const struct filter *filter, const struct record *record)
{
	double time;

	if (!filter->since && !filter->until)
		return true;
	return parse_wall_time(origin_at(record), &time) && time >= filter->since &&
	       (!filter->until || time <= filter->until);
}

bool filter_accepts(const struct filter *filter, const struct record *record)
{
	return matches(filter->device, record_get(record, KEY_DEVICE)) &&
	       matches(filter->owner, record_get(record, KEY_OWNER)) &&
	       matches(filter->cause, record_get(record, KEY_CAUSE)) &&
	       (matches(filter->peer, peer_address(record)) ||
		matches(filter->peer, record_get(record, KEY_PEER_GID))) &&
	       (!filter->after_id || record_number(record, KEY_ID) > filter->after_id) &&
	       is_in_time(filter, record);
}

void filter_apply(const struct filter *filter, struct records *records)
{
	size_t i, kept = 0;

	for (i = 0; i < records->count; i++) {
		if (filter_accepts(filter, records->items[i]))
			records->items[kept++] = records->items[i];
		else
			record_free(records->items[i]);
	}
	records->count = kept;
}
