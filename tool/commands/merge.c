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

/* Returns false if it cannot be read. */
static bool add_input(struct fleet *fleet, const char *path, const struct filter *filter)
{
	AUTO_SOURCE struct source source = {};
	const char *problem = source_read(&source, path, filter, WITH_OTHERS);

	if (problem)
		warn("%s", problem);
	else
		fleet_add(fleet, &source);
	return !problem;
}

static int run(const struct arguments *arguments)
{
	AUTO_FLEET struct fleet fleet = {};
	int i, skipped = 0;

	if (arguments->output && !arguments->html)
		die_of_usage("-o needs --html");
	for (i = 0; i < arguments->word_count; i++) {
		if (arguments->html && ends_with(arguments->words[i], ".html"))
			die_of_usage("name the page with '--html -o %s'", arguments->words[i]);
	}
	for (i = 0; i < arguments->word_count; i++)
		skipped += !add_input(&fleet, arguments->words[i], &arguments->filter);
	/* "No incidents" would be a claim about what was not read. */
	if (skipped == arguments->word_count)
		return 1;
	if (skipped)
		warn("the report leaves out the %d of %d dumps that could not be read", skipped,
		     arguments->word_count);
	fleet_connect(&fleet, true);
	if (arguments->html)
		write_page(arguments, merged_report(&fleet));
	else
		print_answer(merged_report(&fleet), draw_merged);
	return !!skipped;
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
