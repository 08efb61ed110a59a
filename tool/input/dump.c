// SPDX-License-Identifier: GPL-2.0
#include "base/memory.h"
#include "input/dump.h"

void dump_open(const char *path, const char *const *wanted, struct dump *dump)
{
	const char *problem = dump_unpack(path, wanted, dump);

	if (problem)
		die("%s: %s", path, problem);
}

static void take_records(const char *path, const struct text *text, struct records *records)
{
	const char *problem = text ? records_parse(records, text->data, text->length) : NULL;

	if (problem)
		die("%s: %s", path, problem);
}

static void take_lines(const struct text *from, struct text *to)
{
	if (from)
		text_append(to, from->data, from->length);
	mark_unprintable(to->data, to->length);
}

void dump_read(const char *path, struct snapshot *snapshot, unsigned int parts)
{
	const char *wanted[] = {
		"manifest", "failures", "events", "counters", parts & WITH_OTHERS ? "others" : NULL,
		NULL
	};
	AUTO_DUMP struct dump dump = {};

	dump_open(path, wanted, &dump);
	if (!dump_member(&dump, "failures"))
		die("%s: it lacks its 'failures' file", path);
	snapshot->from_dump = true;
	snapshot->host = dump_property(&dump, "host") ?: escape_string(path);
	snapshot->load_id = dump_property(&dump, "load_id") ?: escape_string(path);
	snapshot->taken_at = dump_property(&dump, "taken_at");
	take_records(path, dump_member(&dump, "failures"), &snapshot->failures);
	take_records(path, dump_member(&dump, "others"), &snapshot->others);
	take_lines(dump_member(&dump, "events"), &snapshot->events);
	take_lines(dump_member(&dump, "counters"), &snapshot->counters);
}
