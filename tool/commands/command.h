/* SPDX-License-Identifier: GPL-2.0 */
/* The commands, and what a command line gives them. */
#ifndef TOOL_COMMANDS_COMMAND_H
#define TOOL_COMMANDS_COMMAND_H

#include "input/source.h"
#include "model/filter.h"

enum command_takes {
	TAKES_FROM = 1 << 0,
	TAKES_FILTERS = 1 << 1,
	TAKES_ALL = 1 << 2,
	TAKES_OUTPUT = 1 << 3,
	TAKES_REDACT = 1 << 4,
	TAKES_FORCE = 1 << 5,
	TAKES_HTML = 1 << 6,
	TAKES_CONFIG = 1 << 7,
	TAKES_COUNT = 1 << 8,
};

struct arguments {
	char **words;
	int word_count;
	struct filter filter;
	const char *from;
	const char *output;
	const char *config;
	uint64_t count;
	bool all;
	bool redact;
	bool force;
	bool html;
};

struct command {
	const char *name;
	const char *usage;
	const char *summary;
	const char *help; /* its options and examples */
	unsigned int takes;
	int min_words;
	int max_words;
	int (*run)(const struct arguments *arguments); /* returns the exit status */
};

#define ANY_NUMBER 1000000

extern const struct command list_command, show_command, watch_command, incidents_command,
	merge_command, probe_qp_command, scan_command, explain_command, decode_command,
	dump_command, metrics_command, doctor_command, drill_command, collect_command,
	baseline_command;

/* Of --from, or else of the module; filtered; and if live, its failures have their details. */
void load_filtered(struct snapshot *snapshot, const struct arguments *arguments,
		   unsigned int parts);
/* Does nothing for a dump, whose records have theirs already. */
void add_live_details(const struct snapshot *snapshot, struct record **records, size_t count);
/* To the file of -o, in one step; "-" and no -o are standard output. */
void write_output(const struct arguments *arguments, const struct text *bytes, unsigned int mode);

#endif
