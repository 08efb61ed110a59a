// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/map.h"
#include "input/source.h"
#include "model/observe.h"

static void observe_all(struct source *source, struct records *records, bool keep_text)
{
	struct observation qp;
	size_t i;

	for (i = 0; i < records->count; i++) {
		qp = observe_record(records->items[i], source->host);
		if (!is_failure(&qp) && !keep_text)
			observation_free(&qp);
		observations_add(&source->qps, &qp);
	}
	records->count = 0;
}

void source_from_snapshot(struct source *source, struct snapshot *snapshot, unsigned int parts)
{
	source->host = intern(snapshot->host);
	source->load_id = intern(snapshot->load_id);
	parse_wall_time(snapshot->taken_at, &source->taken);
	observe_all(source, &snapshot->failures, true);
	observe_all(source, &snapshot->others, parts & WITH_TEXT_OF_OTHERS);
	source->counters = snapshot->counters;
	snapshot->counters = (struct text){};
}

const char *source_read(struct source *source, const char *path, const struct filter *filter,
			unsigned int parts)
{
	AUTO_SNAPSHOT struct snapshot snapshot = {};
	const char *problem = snapshot_load(&snapshot, path, parts);

	if (problem)
		return problem;
	filter_apply(filter, &snapshot.failures);
	filter_apply(filter, &snapshot.others);
	add_live_details(&snapshot, snapshot.failures.items, snapshot.failures.count);
	if (parts & WITH_TEXT_OF_OTHERS)
		add_live_details(&snapshot, snapshot.others.items, snapshot.others.count);
	source_from_snapshot(source, &snapshot, parts);
	return NULL;
}

void source_free(struct source *source)
{
	observations_free(&source->qps);
	text_free(&source->counters);
}
