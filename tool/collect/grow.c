// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/map.h"
#include "base/memory.h"
#include "collect/build.h"
#include "collect/grow.h"
#include "collect/grow_records.h"

#define LAST_FOLDER "last/"
#define MISSING "missing: "
#define PARTIAL_SUMMARY "This summary has only the first "
/* Past this many records, the summary is made again only when they have grown by a quarter. */
#define ALWAYS_SUMMARISED 256
#define ADDED "added: "
/* Past this, lines are no longer joined, and the member is kept like any source. */
#define MAX_JOINED_SIZE (16 << 20)

struct growth {
	const struct dump *old;
	const struct dump *addition;
	const char *gathered_at; /* NULL unless the addition has a later gathering */
	struct dump sources;
	struct text notes;
};

static const char *member_text(const struct dump *dump, const char *name)
{
	const struct text *text = dump_member(dump, name);

	return text ? text_of(text) : "";
}

/* A line replaces an earlier one that is the same up to the first of the @key_ends. */
static void join_lines(struct text *joined, const char *old, const char *new,
		       const char *const *key_ends)
{
	AUTO_FREE char *lines = format_string("%s\n%s", old, new);
	AUTO_MAP struct map by_key = {};
	char *line, *cursor = lines;
	const char *end;
	size_t i;

	while ((line = next_line(&cursor))) {
		AUTO_FREE char *key = NULL;

		for (i = 0, end = NULL; key_ends && key_ends[i] && !end; i++)
			end = strstr(line, key_ends[i]);
		key = copy_bytes(line, end ? (size_t)(end - line) : strlen(line));
		if (*line)
			map_add(&by_key, key)->value = line;
	}
	for (i = 0; i < by_key.count; i++)
		text_add(joined, "%s\n", (char *)by_key.entries[i]->value);
}

static bool is_source(const char *name)
{
	static const char *const described[] = {
		"manifest", "summary.txt", "failures", "stalls",
		"crashes",  "others",	   "events",   "counters"
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(described); i++) {
		if (equals(name, described[i]))
			return false;
	}
	return true;
}

static void put_member(struct dump *dump, const char *name, const struct text *content)
{
	struct text *text = dump_member(dump, name) ?: dump_add(dump, name);

	text_clear(text);
	text_append(text, text_of(content), content->length);
}

static void add_source(struct growth *growth, const struct member *member)
{
	const struct text *first = dump_member(&growth->sources, member->name);
	bool is_log = equals(member->name, "kernel.log") || equals(member->name, "probes");
	AUTO_FREE char *last = format_string(LAST_FOLDER "%s", member->name);
	AUTO_TEXT struct text joined = {};

	if (is_log && (!first || first->length < MAX_JOINED_SIZE)) {
		join_lines(&joined, first ? text_of(first) : "", text_of(&member->content), NULL);
		put_member(&growth->sources, member->name, &joined);
	} else if (!growth->gathered_at) {
		return;
	} else if (starts_with(member->name, LAST_FOLDER)) {
		put_member(&growth->sources, member->name, &member->content);
	} else if (!first) {
		put_member(&growth->sources, member->name, &member->content);
		text_add(&growth->notes, ADDED "%s (%s)\n", member->name, growth->gathered_at);
	} else if (!dump_member(growth->addition, last)) {
		put_member(&growth->sources, last, &member->content);
	}
}

static void join_sources(struct growth *growth)
{
	const struct member *member;
	size_t i;

	for (i = 0; i < growth->old->count; i++) {
		member = &growth->old->members[i];
		if (is_source(member->name))
			put_member(&growth->sources, member->name, &member->content);
	}
	for (i = 0; i < growth->addition->count; i++) {
		if (is_source(growth->addition->members[i].name))
			add_source(growth, &growth->addition->members[i]);
	}
}

/* Each once, and without the sources that have arrived since. */
static void join_notes(struct growth *growth)
{
	AUTO_FREE char *lines = format_string("%s%s%s", text_of(&growth->notes),
					      member_text(growth->old, "manifest"),
					      member_text(growth->addition, "manifest"));
	AUTO_MAP struct map named = {};
	char *line, *cursor = lines;

	text_clear(&growth->notes);
	while ((line = next_line(&cursor))) {
		AUTO_FREE char *subject = NULL;
		const char *start = strchr(line, ' ');

		if (!starts_with(line, MISSING) && !starts_with(line, ADDED))
			continue;
		subject = copy_bytes(start, strcspn(start, "("));
		if (!map_find(&named, subject))
			text_add(&growth->notes, "%s\n", line);
		map_add(&named, subject);
	}
}

static const char *join_by_qp(struct records *joined, const struct growth *growth,
			      const char *member, const struct records *failures)
{
	AUTO_FREE char *seen_at = dump_property(growth->old, "taken_at");
	AUTO_RECORDS struct records later = {};
	const char *problem = dump_records(growth->old, member, joined) ?:
				      dump_records(growth->addition, member, &later);

	if (!problem && growth->gathered_at)
		grow_by_qp(joined, &later, failures, seen_at);
	return problem;
}

/* @grown gets the failures and stalls, and @joined the rest. */
static const char *join_records(struct dump *grown, struct snapshot *joined,
				struct contents *contents, const struct growth *growth)
{
	AUTO_RECORDS struct records failures = {}, stalls = {};
	const char *problem = dump_records(growth->addition, "failures", &failures) ?:
				      dump_records(growth->addition, "stalls", &stalls);

	problem = problem ?:
			    grow_numbered(dump_add(grown, "failures"),
					  member_text(growth->old, "failures"), &failures, FAILURE,
					  contents);
	problem = problem ?:
			    grow_numbered(dump_add(grown, "stalls"),
					  member_text(growth->old, "stalls"), &stalls, STALL,
					  contents);
	problem = problem ?: join_by_qp(&joined->crashes, growth, "crashes", &failures);
	return problem ?: join_by_qp(&joined->others, growth, "others", &failures);
}

static void join_summary(struct dump *grown, const struct snapshot *joined,
			 struct contents *contents, const char *old)
{
	uint64_t records = contents->kept[FAILURE] + contents->kept[STALL];
	struct text *summary;

	if (records <= ALWAYS_SUMMARISED || 4 * records >= 5 * contents->summarised) {
		write_summary(grown, joined);
		contents->summarised = records;
		return;
	}
	summary = dump_add(grown, "summary.txt");
	if (starts_with(old, PARTIAL_SUMMARY))
		old = strchrnul(old, '\n') + !!strchr(old, '\n');
	if (contents->summarised < records)
		text_add(summary,
			 PARTIAL_SUMMARY "%ju of %ju records. For all: rdma-qperr incidents --from "
					 "THIS_DUMP\n",
			 contents->summarised, records);
	text_append(summary, old, strlen(old));
}

/* NULL if it has none of the host's sources. */
static char *first_gathering(const struct dump *dump)
{
	char *time = dump_property(dump, "gathered_at");

	return time || dump_number(dump, ONLY_CHANGES) ? time : dump_property(dump, "taken_at");
}

const char *dump_grow(struct dump *grown, const struct dump *old, const struct dump *addition)
{
	static const char *const event_ends[] = { " repeats ", " reason ", NULL };
	static const char *const counter_ends[] = { ": ", NULL };
	AUTO_FREE char *old_taken = dump_property(old, "taken_at");
	AUTO_FREE char *new_taken = dump_property(addition, "taken_at");
	AUTO_FREE char *old_gathered = first_gathering(old);
	AUTO_FREE char *new_gathered = first_gathering(addition);
	struct growth growth = { old, addition,
				 equals(old_taken, new_taken) ? NULL : new_gathered };
	AUTO_CONTENTS struct contents contents = {};
	AUTO_SNAPSHOT struct snapshot joined = {};
	const char *problem;
	size_t i;

	contents_read(&contents, old);
	if (contents.failed < dump_number(addition, "failures"))
		contents.failed = dump_number(addition, "failures");
	/* It is filled last, and stays the first member. */
	dump_add(grown, "manifest");
	problem = join_records(grown, &joined, &contents, &growth);
	if (problem)
		return problem;
	joined.host = dump_property(old, "host") ?: copy_string("");
	joined.load_id = dump_property(old, "load_id") ?: copy_string("");
	joined.taken_at = copy_string((growth.gathered_at ? new_taken : old_taken) ?: "");
	join_lines(&joined.events, member_text(old, "events"), member_text(addition, "events"),
		   event_ends);
	join_lines(&joined.counters, member_text(old, "counters"),
		   member_text(addition, "counters"), counter_ends);
	join_sources(&growth);
	join_notes(&growth);
	if (old_gathered || new_gathered)
		text_add(&growth.notes, "gathered_at: %s\n", old_gathered ?: new_gathered);
	if (dump_number(old, ONLY_CHANGES) && dump_number(addition, ONLY_CHANGES))
		text_add(&growth.notes, ONLY_CHANGES ": 1\n");

	write_surroundings(grown, &joined);
	join_summary(grown, &joined, &contents, member_text(old, "summary.txt"));
	write_manifest(dump_member(grown, "manifest"), &joined, &contents, text_of(&growth.notes));
	for (i = 0; i < growth.sources.count; i++)
		put_member(grown, growth.sources.members[i].name,
			   &growth.sources.members[i].content);
	dump_free(&growth.sources);
	text_free(&growth.notes);
	return NULL;
}
