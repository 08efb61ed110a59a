// SPDX-License-Identifier: GPL-2.0
#include "base/map.h"
#include "commands/help.h"

static const char filter_help[] =
	"A name, address or cause may be a shell pattern. A TIME is a date such as\n"
	"2026-03-01T04:05, a time of day such as 04:38, today, yesterday, or an age such as 90s,\n"
	"15m, 2h, 1d or 1w. A filter may also be written as an option, such as --dev.\n";

/* A command that takes only some of the filters takes them as options. */
static bool is_word(const struct command *command, const struct option_row *option)
{
	return option->scope == FOR_FILTERS && command->takes_filters;
}

const char *usage_of(const struct command *command)
{
	AUTO_TEXT struct text usage = {};
	const struct option_row *option;

	text_add(&usage, "rdma-qperr %s", command->name);
	for (option = option_table; option->name; option++) {
		if (option->scope != FOR_ALL && !is_word(command, option) &&
		    command_takes(command, option))
			text_add(&usage, " [%s%s%s]", option_spelling(option),
				 option->argument ? " " : "", option->argument ?: "");
	}
	if (command->takes_filters)
		text_add(&usage, " [FILTER]...");
	if (command->operands)
		text_add(&usage, " %s", command->operands);
	return intern(usage.data);
}

/* Those of one scope that @command takes; all of them if it is NULL. */
static void print_options_of(FILE *out, const struct command *command, enum option_scope scope,
			     const char *heading)
{
	const struct option_row *option;

	for (option = option_table; option->name; option++) {
		AUTO_TEXT struct text names = {};

		if (option->scope != scope || (command && !command_takes(command, option)))
			continue;
		if (option->letter)
			text_add(&names, "-%c, ", option->letter);
		text_add(&names, "%s%s %s", scope == FOR_FILTERS ? "" : "--", option->name,
			 option->argument ?: "");
		fprintf(out, "%s  %-19s %s\n", heading, names.data, option->help);
		heading = "";
	}
}

void print_overview(FILE *out, const struct command *const *commands)
{
	fputs("Usage: rdma-qperr [OPTION]... COMMAND [ARGUMENT]...\n"
	      "Say whose RDMA queue pair (QP) failed, and why.\n\nCommands:\n",
	      out);
	for (; *commands; commands++)
		fprintf(out, "  %-10s %s\n", (*commands)->name, (*commands)->summary);
	print_options_of(out, NULL, FOR_ALL, "\nOptions of every command:\n");
	fputs("\nRun 'rdma-qperr COMMAND --help' for a command's own options, and examples.\n",
	      out);
}

void print_help(const struct command *command)
{
	printf("Usage: %s\n%s.\n", usage_of(command), command->summary);
	if (command->help)
		printf("\n%s", command->help);
	print_options_of(stdout, command, FOR_LISTED, "\nOptions:\n");
	if (command->takes_filters) {
		print_options_of(stdout, command, FOR_FILTERS, "\nFilters:\n");
		fputs(filter_help, stdout);
	}
	printf("\nExamples:\n%s", command->examples);
}

void print_completions(const struct command *command, const struct command *const *commands)
{
	const struct option_row *option;
	size_t i;

	for (i = 0; !command && commands[i]; i++)
		puts(commands[i]->name);
	if (!command)
		puts("help");
	for (i = 0; command && command->choice && command->choice(i); i++)
		puts(command->choice(i));
	if (command && command->operands)
		printf(": %s\n", command->operands);
	for (option = option_table; option->name; option++) {
		const char *argument = option->argument ?: "";

		if (command ? !command_takes(command, option) : option->scope != FOR_ALL)
			continue;
		printf("--%s %s\n", option->name, argument);
		if (option->letter)
			printf("-%c %s\n", option->letter, argument);
		if (command && is_word(command, option))
			printf("%s %s\n", option->name, argument);
	}
}
