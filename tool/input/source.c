// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "input/dump.h"
#include "input/live.h"
#include "input/source.h"
#include "model/facts.h"

void snapshot_load(struct snapshot *snapshot, const char *dump, unsigned int parts)
{
	if (dump)
		dump_read(dump, snapshot, parts);
	else
		module_read(snapshot, parts);
}

void snapshot_free(struct snapshot *snapshot)
{
	free(snapshot->host);
	free(snapshot->load_id);
	free(snapshot->taken_at);
	records_free(&snapshot->failures);
	records_free(&snapshot->others);
	text_free(&snapshot->events);
	text_free(&snapshot->counters);
}

/* The id if @device is NULL. */
static struct record *newest(const struct records *records, const char *device, uint64_t number)
{
	struct record *record, *found = NULL;
	size_t i;

	for (i = 0; i < records->count; i++) {
		record = records->items[i];
		if ((device && !record_is(record, "device", device)) ||
		    (uint64_t)record_number(record, device ? "qpn" : "id") != number)
			continue;
		if (!found || birth_mono(record) > birth_mono(found))
			found = record;
	}
	return found;
}

struct record *snapshot_find(struct snapshot *snapshot, const char *dump, const char *name)
{
	const char *slash = strrchr(name, '/');
	/* DEV/PORT/QPN is understood too. */
	AUTO_FREE char *device = slash ? copy_bytes(name, strcspn(name, "/")) : NULL;
	struct record *record;
	uint64_t number;

	if (!parse_number(slash ? slash + 1 : name, &number))
		die_of_usage("'%s' is neither DEV/QPN nor a failure's id", name);
	snapshot_load(snapshot, dump, 0);
	record = newest(&snapshot->failures, device, number);
	if (!record && device) {
		snapshot_free(snapshot);
		*snapshot = (struct snapshot){};
		snapshot_load(snapshot, dump, WITH_OTHERS);
		record = newest(&snapshot->others, device, number);
	}
	if (!record)
		die("no record of %s%s; 'rdma-qperr list --all' shows those that are kept",
		    device ? "QP " : "failure ", name);
	return record;
}
