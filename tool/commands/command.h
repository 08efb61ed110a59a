/* SPDX-License-Identifier: GPL-2.0 */
/* The commands, and what a command line gives them. */
#ifndef TOOL_COMMANDS_COMMAND_H
#define TOOL_COMMANDS_COMMAND_H

#include "commands/options.h"
#include "input/source.h"

#define MAX_COMMAND_OPTIONS 8
#define ANY_NUMBER 1000000

/* A new command is a file with one of these, and an entry in main.c. */
struct command {
	const char *name;
	const char *operands; /* its plain arguments, for the usage line; may be NULL */
	const char *summary;
	const char *help; /* may be NULL */
	const char *examples;
	const char *options[MAX_COMMAND_OPTIONS]; /* names from the table in options.h */
	bool takes_filters;
	int min_words;
	int max_words;
	/* For completion: the values of its first argument, and NULL after the last. May be NULL. */
	const char *(*choice)(size_t index);
	int (*run)(const struct arguments *arguments); /* returns the exit status */
};

/* Of --from, or else of the module; filtered; and if live, its failures have their details. */
void load_filtered(struct snapshot *snapshot, const struct arguments *arguments,
		   unsigned int parts);
/* Does nothing for a dump, whose records have theirs already. */
void add_live_details(const struct snapshot *snapshot, struct record **records, size_t count);
/* To the file of -o, in one step; "-" and no -o are standard output. */
void write_output(const struct arguments *arguments, const struct text *bytes, unsigned int mode);

#endif
