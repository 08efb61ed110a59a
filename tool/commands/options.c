// SPDX-License-Identifier: GPL-2.0
#include <getopt.h>
#include <unistd.h>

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
	if (!parse_moment(value, member))
		die_of_usage("'%s' is neither a time (2026-03-01T04:05, 04:38, yesterday) nor an "
			     "age (15m, 1w)",
			     value);
}

void set_link(const struct option_row *option, void *member, const char *value)
{
	const char *slash = strchr(value, '/');
	struct filter *filter = member;

	filter->device = intern_format("%.*s", (int)strcspn(value, "/"), value);
	if (slash && slash[1] && (!parse_number(slash + 1, &filter->port) || !filter->port))
		die_of_usage("in '%s', a port's number must follow the slash", value);
}

/* An IPv6 address has a port only in brackets, as in [2001:db8::1]:4420. */
void set_peer(const struct option_row *option, void *member, const char *value)
{
	const char *colon = strrchr(value, ':');
	struct filter *filter = member;
	int length = colon ? (int)(colon - value) : 0;

	filter->peer = value;
	if (!colon || !parse_number(colon + 1, &filter->peer_port))
		return;
	if (*value == '[' && colon[-1] == ']')
		filter->peer = intern_format("%.*s", length - 2, value + 1);
	else if (colon == strchr(value, ':'))
		filter->peer = intern_format("%.*s", length, value);
	else
		filter->peer_port = 0;
}

void set_disk(const struct option_row *option, void *member, const char *value)
{
	set_text(option, member, starts_with(value, "/dev/") ? value + strlen("/dev/") : value);
}

void set_mount(const struct option_row *option, void *member, const char *value)
{
	size_t length = strlen(value);

	while (length > 1 && value[length - 1] == '/')
		length--;
	set_text(option, member, intern_format("%.*s", (int)length, value));
}

bool command_takes(const struct command *command, const struct option_row *option)
{
	size_t i;

	if (option->scope == FOR_ALL || (option->scope == FOR_FILTERS && command->takes_filters))
		return true;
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

static const struct option_row *filter_named(const char *name)
{
	const struct option_row *option = option_table;

	while (option->name && (option->scope != FOR_FILTERS || !equals(option->name, name)))
		option++;
	return option->name ? option : NULL;
}

/* The words that are left are the command's own. */
static void apply_filter_words(struct arguments *arguments, const struct command *command)
{
	const struct option_row *option;
	int i, kept = 0;
	char *word;

	for (i = 0; i < arguments->word_count; i++) {
		word = arguments->words[i];
		option = filter_named(word);
		if (option && i + 1 == arguments->word_count)
			die_of_usage("the filter '%s' needs a value", word);
		if (option)
			apply_option(arguments, option, arguments->words[++i]);
		else if (command->max_words && (strpbrk(word, "/.-") || !access(word, F_OK)))
			arguments->words[kept++] = word;
		else
			die_of_usage("'%s' is no filter; the command's --help lists the filters",
				     word);
	}
	arguments->word_count = kept;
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
	if (command->takes_filters)
		apply_filter_words(arguments, command);
	if (arguments->word_count < command->min_words ||
	    arguments->word_count > command->max_words)
		die_of_usage("usage: %s", usage_of(command));
}
