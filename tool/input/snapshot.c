// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/map.h"
#include "host/details.h"
#include "input/dump.h"
#include "input/live.h"
#include "input/snapshot.h"
#include "model/facts.h"

const char *snapshot_load(struct snapshot *snapshot, const char *dump, unsigned int parts)
{
	const char *problem;

	if (!dump)
		return module_read(snapshot, parts);
	problem = dump_read(dump, snapshot, parts);
	return problem ? intern_format("%s: %s", dump, problem) : NULL;
}

void snapshot_free(struct snapshot *snapshot)
{
	free(snapshot->host);
	free(snapshot->load_id);
	free(snapshot->taken_at);
	records_free(&snapshot->failures);
	records_free(&snapshot->others);
	records_free(&snapshot->crashes);
	records_free(&snapshot->stalls);
	text_free(&snapshot->events);
	text_free(&snapshot->counters);
	*snapshot = (struct snapshot){};
}

void add_live_details(const struct snapshot *snapshot, struct record **records, size_t count)
{
	const char *problem = snapshot->from_dump ? NULL :
						    details_add(records, count, snapshot->load_id,
								DETAILS_TIMEOUT);

	if (problem)
		warn("some details of owners and paths are missing: the search %s", problem);
}

struct record *newest_record(const struct records *records, const char *device, uint64_t number)
{
	struct record *record, *found = NULL;
	size_t i;

	for (i = 0; i < records->count; i++) {
		record = records->items[i];
		if ((device && !record_is(record, KEY_DEVICE, device)) ||
		    (uint64_t)record_number(record, device ? KEY_QPN : KEY_ID) != number)
			continue;
		if (!found || birth_mono(record) > birth_mono(found))
			found = record;
	}
	return found;
}
