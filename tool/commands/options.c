// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>

#include "base/clock.h"
#include "base/map.h"
#include "base/memory.h"
#include "commands/command.h"
#include "commands/help.h"

/* What getopt_long() returns for a word that is no option, and for the first row's long name. */
#define PLAIN_WORD 1
#define FIRST_ROW 256

static bool given[ARRAY_SIZE(option_table)];

void set_flag(const struct option_row *option, void *member, const char *value)
{
	*(bool *)member = true;
}

void set_text(const struct option_row *option, void *member, const char *value)
{
	*(const char **)member = value;
}

void add_path(const struct option_row *option, void *member, const char *value)
{
	static struct paths paths;

	paths.items = grow(paths.items, paths.count, sizeof(*paths.items));
	paths.items[paths.count++] = value;
	*(struct paths **)member = &paths;
}

void set_count(const struct option_row *option, void *member, const char *value)
{
	uint64_t *count = member;

	if (!parse_number(value, count) || !*count)
		die_of_usage("--%s takes a number from 1, not '%s'", option->name, value);
}

void set_moment(const struct option_row *option, void *member, const char *value)
{
	double age, *time = member;

	if (parse_wall_time(value, time))
		return;
	if (!parse_duration(value, &age))
		die_of_usage("'%s' is neither a time (2026-03-01T04:05) nor an age (15m)", value);
	*time = wall_now() - age;
}

bool command_takes(const struct command *command, const struct option_row *option)
{
	size_t i;

	if (option->scope != FOR_LISTED)
		return option->scope == FOR_ALL || command->takes_filters;
	for (i = 0; i < ARRAY_SIZE(command->options); i++) {
		if (equals(command->options[i], option->name))
			return true;
	}
	return false;
}

const char *option_spelling(const struct option_row *option)
{
	return option->letter && option->argument ? intern_format("-%c", option->letter) :
						    intern_format("--%s", option->name);
}

static void apply_option(struct arguments *arguments, const struct option_row *option,
			 const char *value)
{
	given[option - option_table] = true;
	option->set(option, (char *)arguments + option->member, value);
}

static const struct option_row *option_of_code(int code)
{
	const struct option_row *option = option_table;

	if (code >= FIRST_ROW)
		return &option_table[code - FIRST_ROW];
	while (option->name && option->letter != code)
		option++;
	return option->name ? option : NULL;
}

void parse_options(struct arguments *arguments, int argc, char **argv)
{
	struct option names[ARRAY_SIZE(option_table)] = {};
	AUTO_TEXT struct text letters = {};
	const struct option_row *option;
	int i, code;

	/* The digits let a negative errno be a plain word. */
	text_add(&letters, "-:1::2::3::4::5::6::7::8::9::");
	for (i = 0; (option = &option_table[i])->name; i++) {
		names[i] = (struct option){ option->name,
					    option->argument ? required_argument : no_argument,
					    NULL, FIRST_ROW + i };
		if (option->letter)
			text_add(&letters, "%c%s", option->letter, option->argument ? ":" : "");
	}
	arguments->words = argv + 1;
	while ((code = getopt_long(argc, argv, letters.data, names, NULL)) != -1) {
		if (code == '?')
			die_of_usage("there is no option '%s'", argv[optind - 1]);
		if (code == ':')
			die_of_usage("'%s' needs a value", argv[optind - 1]);
		option = code == PLAIN_WORD ? NULL : option_of_code(code);
		if (option)
			apply_option(arguments, option, optarg);
		else
			arguments->words[arguments->word_count++] = argv[optind - 1];
	}
	while (optind < argc)
		arguments->words[arguments->word_count++] = argv[optind++];
}

static void apply_filter_words(struct arguments *arguments)
{
	const struct option_row *option = option_table;

	while (option->name &&
	       (option->scope != FOR_FILTERS || !equals(option->name, arguments->words[0])))
		option++;
	if (!option->name)
		die_of_usage("'%s' is no filter; the command's --help lists the filters",
			     arguments->words[0]);
	if (arguments->word_count < 2)
		die_of_usage("the filter '%s' needs a value", option->name);
	apply_option(arguments, option, arguments->words[1]);
	arguments->words += 2;
	arguments->word_count -= 2;
}

void check_arguments(struct arguments *arguments, const struct command *command)
{
	const struct option_row *option;

	for (option = option_table; option->name; option++) {
		if (given[option - option_table] && !command_takes(command, option))
			die_of_usage("%s takes no %s", command->name,
				     option->scope == FOR_FILTERS ? "filter" :
								    option_spelling(option));
	}
	while (command->takes_filters && arguments->word_count > command->max_words)
		apply_filter_words(arguments);
	if (arguments->word_count < command->min_words ||
	    arguments->word_count > command->max_words)
		die_of_usage("usage: %s", usage_of(command));
}
