// SPDX-License-Identifier: GPL-2.0
#include "base/memory.h"
#include "commands/command.h"
#include "report/merged.h"
#include "report/print.h"

static void write_page(const struct arguments *arguments, json *report)
{
	AUTO_TEXT struct text page = {};
	FILE *out = open_memstream(&page.data, &page.length);

	if (!out)
		out_of_memory();
	draw_merged_html(out, report);
	fclose(out);
	json_object_put(report);
	write_output(arguments, &page, 0644);
}

static int run(const struct arguments *arguments)
{
	struct paths paths = { (const char **)arguments->words, arguments->word_count };
	AUTO_SOURCES struct sources sources = {};
	AUTO_FLEET struct fleet fleet = {};
	bool is_whole;
	int i;

	if (arguments->output && !arguments->html)
		die_of_usage("-o needs --html");
	for (i = 0; i < arguments->word_count; i++) {
		if (arguments->html && ends_with(arguments->words[i], ".html"))
			die_of_usage("name the page with '--html -o %s'", arguments->words[i]);
	}
	is_whole = read_sources(&sources, &paths, &arguments->filter,
				WITH_OTHERS | WITH_TROUBLES | WITH_GAPS);
	fleet_add_all(&fleet, &sources);
	fleet_connect(&fleet, true);
	if (arguments->html)
		write_page(arguments, merged_report(&fleet));
	else
		print_answer(merged_report(&fleet), draw_merged);
	return !is_whole;
}

const struct command merge_command = {
	.name = "merge",
	.operands = "DUMP...",
	.summary = "Join several hosts' dumps, and say which end failed first",
	.help = "With -d, it prints every connection and every row of the timeline. -o needs "
		"--html.\n"
		"A dump that cannot be read is named and skipped, and the exit status is then 1.\n",
	.examples = "  rdma-qperr merge client.tar.gz server.tar.gz\n"
		    "  rdma-qperr merge --html -o incident.html node*.tar.gz\n",
	.options = { "html", "output" },
	.min_words = 1,
	.max_words = ANY_NUMBER,
	.run = run,
};
