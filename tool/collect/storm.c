// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "collect/storm.h"

/* A line "LOAD_ID CURSOR", and then records. */
#define STORM_PATH RUN_DIRECTORY "/storm"

void storm_load(struct storm *storm, const char *load_id)
{
	AUTO_TEXT struct text text = {};
	char *rest;

	*storm = (struct storm){};
	if (read_file(STORM_PATH, &text) || !starts_with(text.data, load_id))
		return;
	storm->cursor = strtoll(text.data + strlen(load_id), &rest, 10);
	if (records_parse(&storm->failures, rest, strlen(rest)))
		records_free(&storm->failures);
}

int storm_save(const struct storm *storm, const char *load_id)
{
	AUTO_TEXT struct text text = {};

	text_add(&text, "%s %jd\n", load_id, storm->cursor);
	records_write(&storm->failures, &text);
	return replace_file(STORM_PATH, &text);
}

char *storm_dump_name(const struct storm *storm, const char *load_id)
{
	const struct record *first = storm->failures.items[0];
	const char *at = record_get(first, KEY_STORM_AT);
	AUTO_TEXT struct text time = {};

	for (; at && *at && *at != '.'; at++) {
		if (isalnum((unsigned char)*at))
			text_append(&time, at, 1);
	}
	return format_string("qperr-%sZ-%.8s-%jd.tar.gz", text_of(&time), load_id,
			     record_number(first, KEY_ID));
}
