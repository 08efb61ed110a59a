// SPDX-License-Identifier: GPL-2.0
#include "input/archive.h"
#include "input/dump.h"

static const char *parse_member(const struct text *text, struct records *records)
{
	return text ? records_parse(records, text->data, text->length) : NULL;
}

static void copy_lines(const struct text *from, struct text *to)
{
	if (from)
		text_append(to, from->data, from->length);
	mark_unprintable(to->data, to->length);
}

const char *dump_read(const char *path, struct snapshot *snapshot, unsigned int parts)
{
	const char *wanted[] = {
		"manifest", "failures", "events", "counters", parts & WITH_OTHERS ? "others" : NULL,
		NULL
	};
	AUTO_DUMP struct dump dump = {};
	const char *problem = dump_unpack(path, wanted, &dump);

	if (problem)
		return problem;
	if (!dump_member(&dump, "failures"))
		return "it lacks its 'failures' file";
	snapshot->from_dump = true;
	snapshot->host = dump_property(&dump, "host") ?: escape_string(path);
	snapshot->load_id = dump_property(&dump, "load_id") ?: escape_string(path);
	snapshot->taken_at = dump_property(&dump, "taken_at");
	copy_lines(dump_member(&dump, "events"), &snapshot->events);
	copy_lines(dump_member(&dump, "counters"), &snapshot->counters);
	problem = parse_member(dump_member(&dump, "failures"), &snapshot->failures);
	return problem ?: parse_member(dump_member(&dump, "others"), &snapshot->others);
}
