// SPDX-License-Identifier: GPL-2.0
#include "commands/page.h"
#include "report/merged.h"

void check_page_options(const struct arguments *arguments)
{
	int i;

	if (arguments->output && !arguments->html)
		die_of_usage("-o needs --html");
	for (i = 0; i < arguments->word_count; i++) {
		if (arguments->html && ends_with(arguments->words[i], ".html"))
			die_of_usage("name the page with '--html -o %s'", arguments->words[i]);
	}
}

void write_page(const struct arguments *arguments, json *report, const struct inquiry *inquiry,
		const struct findings *findings)
{
	AUTO_TEXT struct text page = {};
	FILE *out = open_memstream(&page.data, &page.length);

	if (!out)
		out_of_memory();
	draw_page(out, report, inquiry, findings);
	fclose(out);
	json_object_put(report);
	write_output(arguments, &page, 0644);
}
