// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "commands/page.h"
#include "diagnose/fleet.h"
#include "input/mixed.h"
#include "report/print.h"

static void take_line(void *inquiry, const struct observation *observation)
{
	inquiry_add_line(inquiry, observation);
}

/* Returns false if some of the input was left out. */
static bool read_input(struct inquiry *inquiry, const struct arguments *arguments)
{
	struct paths paths = { (const char **)arguments->words, arguments->word_count };
	AUTO_SOURCES struct sources sources = {};
	AUTO_FLEET struct fleet fleet = {};

	mixed_read(&sources, &paths, (struct observer){ take_line, inquiry });
	/* "Nobody" would be a claim about what was not read. */
	if (!sources.read)
		exit(EXIT_FAILURE);
	if (sources.unread)
		warn("the answer leaves out what could not be read");
	fleet_add_all(&fleet, &sources);
	fleet_connect(&fleet, true);
	inquiry_add_fleet(inquiry, &fleet);
	return !sources.unread;
}

static int run(const struct arguments *arguments)
{
	AUTO_INQUIRY struct inquiry inquiry = { .since = arguments->filter.since,
						.until = arguments->filter.until };
	const char *problem = filter_problem(&arguments->filter);
	AUTO_FINDINGS struct findings findings = {};
	bool is_whole;
	json *report;

	if (problem)
		die_of_usage("%s", problem);
	check_page_options(arguments);
	is_whole = read_input(&inquiry, arguments);
	findings = find_suspects(&inquiry);
	report = json_object_new_object();
	put_blame(report, &inquiry, &findings);
	if (arguments->html)
		write_page(arguments, report, &inquiry, &findings);
	else
		print_answer(report, draw_blame);
	return !is_whole;
}

const struct command blame_command = {
	.name = "blame",
	.operands = "INPUT...",
	.summary = "Say which host, port, path or process brought a job down",
	.help = "An INPUT is a dump, a journal export, a program's or a launcher's log, or a "
		"folder "
		"of\n"
		"those. '-' is standard input. No host needs the module, and the culprit's own "
		"files may\n"
		"be missing. It answers for the largest incident, and lists any others.\n"
		"--since and --until choose another, by a time such as 2026-03-01T04:05 or 2h.\n"
		"An input that cannot be read is named and skipped, and the exit status is then "
		"1.\n",
	.examples = "  rdma-qperr blame slurm-4711.out\n"
		    "  pdsh -N -a journalctl -t rdma-qperr -o json -S -1h | rdma-qperr blame -\n"
		    "  rdma-qperr blame --since 2h logs/ dumps/\n",
	.options = { "since", "until", "html", "output" },
	.min_words = 1,
	.max_words = ANY_NUMBER,
	.run = run,
};
