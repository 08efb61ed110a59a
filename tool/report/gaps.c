// SPDX-License-Identifier: GPL-2.0
#include "report/gaps.h"

static void describe_gaps(json *lines, const struct gaps *gaps)
{
	if (gaps->failures_dropped)
		add_format(lines, "%ju QPs failed in all, and the records of %ju are kept.",
			   gaps->failures_kept + gaps->failures_dropped, gaps->failures_kept);
	if (gaps->stalls_dropped)
		add_format(lines, "The records of %ju more stalls were not kept.",
			   gaps->stalls_dropped);
	if (gaps->unrecorded)
		add_format(lines, "%ju QP%s had no record, and may have failed unseen.",
			   gaps->unrecorded, plural(gaps->unrecorded));
	if (gaps->unverified)
		add_format(lines,
			   "%ju QP%s closed unverified, and may have failed unseen; 'rdma-qperr "
			   "list "
			   "--all' shows which.",
			   gaps->unverified, plural(gaps->unverified));
}

void print_with_gaps(json *answer, void (*draw)(FILE *out, json *answer),
		     const struct sources *sources)
{
	json *lines = json_object_new_array();
	struct gaps gaps = {};
	size_t i;

	for (i = 0; i < sources->count; i++)
		add_gaps(&gaps, &sources->items[i].gaps);
	describe_gaps(lines, &gaps);
	/* With a gap, "No incidents" would claim too much. */
	if (!print_options.json && !length_of(answer) && length_of(lines)) {
		puts("Nothing is on record, but the record is not complete.");
		json_object_put(answer);
	} else {
		print_answer(answer, draw);
	}
	for (i = 0; i < length_of(lines); i++) {
		if (print_options.json)
			warn("%s", string_at(lines, i));
		else
			printf("%s%s\n", i ? "" : "\n", string_at(lines, i));
	}
	json_object_put(lines);
}
