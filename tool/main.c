// SPDX-License-Identifier: GPL-2.0
/* rdma-qperr: the command line. */
#include <getopt.h>
#include <stdlib.h>

#include "base/memory.h"
#include "commands/command.h"
#include "report/print.h"

#define FILTER_HELP                                                       \
	"Filters, also as --dev and so on. Shell patterns are allowed:\n" \
	"  dev NAME   owner NAME   peer ADDRESS   cause CAUSE\n"          \
	"  since TIME   until TIME      such as 2026-03-01T04:05, or an age: 90s, 15m, 2h, 1d\n"

static const struct command *const commands[] = {
	&list_command,	  &show_command,   &watch_command,   &incidents_command, &probe_qp_command,
	&merge_command,	  &scan_command,   &explain_command, &decode_command,	 &dump_command,
	&metrics_command, &doctor_command, &drill_command,   &collect_command,	 &baseline_command,
};

/* A long option with no letter returns what a command must take for it, above any letter. */
#define LONG_ONLY(takes) ((takes) << 8)

static const struct option options[] = {
	{ "json", no_argument, NULL, 'j' },
	{ "pretty", no_argument, NULL, 'p' },
	{ "details", no_argument, NULL, 'd' },
	{ "version", no_argument, NULL, 'V' },
	{ "help", no_argument, NULL, 'h' },
	{ "all", no_argument, NULL, 'a' },
	{ "output", required_argument, NULL, 'o' },
	{ "from", required_argument, NULL, LONG_ONLY(TAKES_FROM) },
	{ "redact", no_argument, NULL, LONG_ONLY(TAKES_REDACT) },
	{ "force", no_argument, NULL, LONG_ONLY(TAKES_FORCE) },
	{ "html", no_argument, NULL, LONG_ONLY(TAKES_HTML) },
	{ "config", required_argument, NULL, LONG_ONLY(TAKES_CONFIG) },
	{ "count", required_argument, NULL, LONG_ONLY(TAKES_COUNT) },
	{ "dev", required_argument, NULL, LONG_ONLY(TAKES_FILTERS) },
	{ "device", required_argument, NULL, LONG_ONLY(TAKES_FILTERS) },
	{ "owner", required_argument, NULL, LONG_ONLY(TAKES_FILTERS) },
	{ "peer", required_argument, NULL, LONG_ONLY(TAKES_FILTERS) },
	{ "cause", required_argument, NULL, LONG_ONLY(TAKES_FILTERS) },
	{ "since", required_argument, NULL, LONG_ONLY(TAKES_FILTERS) },
	{ "until", required_argument, NULL, LONG_ONLY(TAKES_FILTERS) },
	{}
};

static void print_overview(FILE *out)
{
	size_t i;

	fputs("Usage: rdma-qperr [-j] [-p] [-d] COMMAND [ARGUMENT]...\n"
	      "Says whose RDMA queue pair failed, and why.\n\n",
	      out);
	for (i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\n  -j  JSON    -p  indent it    -d  more detail    -V  the version\n"
	      "\n'rdma-qperr COMMAND --help' gives its options and examples.\n",
	      out);
}

static void print_help(const struct command *command)
{
	printf("Usage: rdma-qperr %s %s\n%s.\n\n", command->name, command->usage, command->summary);
	if (command->takes & TAKES_FILTERS)
		puts(FILTER_HELP);
	fputs(command->help, stdout);
}

static const struct command *find_command(const char *name)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(commands); i++) {
		if (equals(commands[i]->name, name))
			return commands[i];
	}
	die_of_usage("there is no command '%s'", name);
}

/* Returns what a command must take for this option. */
static unsigned int apply_option(struct arguments *arguments, int option, const char *name)
{
	print_options.json |= option == 'j';
	print_options.pretty |= option == 'p';
	print_options.details |= option == 'd';
	arguments->redact |= option == LONG_ONLY(TAKES_REDACT);
	arguments->force |= option == LONG_ONLY(TAKES_FORCE);
	arguments->html |= option == LONG_ONLY(TAKES_HTML);
	switch (option) {
	case 'a':
		arguments->all = true;
		return TAKES_ALL;
	case 'o':
		arguments->output = optarg;
		return TAKES_OUTPUT;
	case LONG_ONLY(TAKES_FROM):
		arguments->from = optarg;
		break;
	case LONG_ONLY(TAKES_CONFIG):
		arguments->config = optarg;
		break;
	case LONG_ONLY(TAKES_COUNT):
		if (!parse_number(optarg, &arguments->count) || !arguments->count)
			die_of_usage("--count takes a number from 1, not '%s'", optarg);
		break;
	case LONG_ONLY(TAKES_FILTERS):
		filter_set(&arguments->filter, name, optarg);
		break;
	case 'V':
		puts("rdma-qperr " VERSION);
		exit(0);
	}
	return option >> 8;
}

static void check_options(const struct command *command, unsigned int used)
{
	static const char *const names[] = { "--from",	"filter", "--all",    "-o",	"--redact",
					     "--force", "--html", "--config", "--count" };

	if (used & ~command->takes)
		die_of_usage("%s takes no %s", command->name,
			     names[__builtin_ctz(used & ~command->takes)]);
}

static void take_words(const struct command *command, struct arguments *arguments)
{
	while (command->takes & TAKES_FILTERS && arguments->word_count > command->max_words) {
		if (arguments->word_count < 2 ||
		    !filter_set(&arguments->filter, arguments->words[0], arguments->words[1]))
			die_of_usage("'%s' is no filter with a value: use dev, owner, peer, cause, "
				     "since or until",
				     arguments->words[0]);
		arguments->words += 2;
		arguments->word_count -= 2;
	}
	if (arguments->word_count < command->min_words ||
	    arguments->word_count > command->max_words)
		die_of_usage("usage: rdma-qperr %s %s", command->name, command->usage);
}

int main(int argc, char **argv)
{
	struct arguments arguments = {};
	const struct command *command;
	unsigned int used = 0;
	bool help = false;
	int option, index = 0;

	/* The digits let a negative errno be a value. */
	while ((option = getopt_long(argc, argv, "-:jpdVhao:1::2::3::4::5::6::7::8::9::", options,
				     &index)) != -1) {
		if (option == '?' || option == ':')
			die_of_usage(option == '?' ? "there is no option '%s'" :
						     "'%s' needs a value",
				     argv[optind - 1]);
		if (option == 1 || (option >= '1' && option <= '9'))
			argv[1 + arguments.word_count++] = argv[optind - 1];
		help |= option == 'h';
		used |= apply_option(&arguments, option, options[index].name);
	}
	while (optind < argc)
		argv[1 + arguments.word_count++] = argv[optind++];
	arguments.words = argv + 1;
	if (arguments.word_count && equals(arguments.words[0], "help")) {
		help = true;
		arguments.words++;
		arguments.word_count--;
	}
	if (!arguments.word_count--) {
		print_overview(help ? stdout : stderr);
		return help ? 0 : EXIT_USAGE;
	}
	command = find_command(*arguments.words++);
	if (help) {
		print_help(command);
		return 0;
	}
	check_options(command, used);
	take_words(command, &arguments);
	return command->run(&arguments);
}
