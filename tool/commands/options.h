/* SPDX-License-Identifier: GPL-2.0 */
/* The options of all commands. A new one is a member of struct arguments and a row below. */
#ifndef TOOL_COMMANDS_OPTIONS_H
#define TOOL_COMMANDS_OPTIONS_H

#include "input/saved.h"
#include "model/filter.h"
#include "report/print.h"

struct arguments {
	char **words; /* those after the command's name that are no option and no filter */
	int word_count;
	struct print_options print;
	struct filter filter;
	struct paths *from; /* NULL for the running system */
	const char *output;
	const char *config;
	const char *redact_key;
	uint64_t count;
	bool all;
	bool redact;
	bool force;
	bool html;
	bool help;
	bool version;
	bool complete;
};

enum option_scope {
	FOR_LISTED, /* the commands that list its name */
	FOR_FILTERS, /* the commands that take filters; its dashes may be left out */
	FOR_ALL,
};

struct option_row;
/* Checks @value, and stores it in @member. A bad value is fatal. */
typedef void option_setter(const struct option_row *option, void *member, const char *value);
option_setter set_flag, set_text, add_path, set_count, set_moment;
option_setter set_link, set_peer, set_disk, set_mount;

struct option_row {
	const char *name;
	char letter;
	const char *argument; /* NULL if it takes none */
	enum option_scope scope;
	option_setter *set;
	size_t member;
	const char *help;
};

#define MEMBER(name) offsetof(struct arguments, name)

/* clang-format off */
static const struct option_row option_table[] = {
	{ "all", 'a', NULL, FOR_LISTED, set_flag, MEMBER(all),
	  "Include live and closed QPs." },
	{ "config", 0, "FILE", FOR_LISTED, set_text, MEMBER(config),
	  "Read the settings from FILE instead of /etc/rdma-qperr.conf." },
	{ "count", 0, "N", FOR_LISTED, set_count, MEMBER(count),
	  "Exit after N failures." },
	{ "force", 0, NULL, FOR_LISTED, set_flag, MEMBER(force),
	  "List QPs that the module cannot ask, even if that can crash this kernel." },
	{ "from", 0, "PATH", FOR_LISTED, add_path, MEMBER(from),
	  "Read saved dumps or records instead of the running system. It may be repeated." },
	{ "html", 0, NULL, FOR_LISTED, set_flag, MEMBER(html),
	  "Write the report as one web page that needs no other file." },
	{ "output", 'o', "FILE", FOR_LISTED, set_text, MEMBER(output),
	  "Write to FILE, replacing it in one step. '-' is standard output." },
	{ "redact", 0, NULL, FOR_LISTED, set_flag, MEMBER(redact),
	  "Replace the names and addresses in a dump with stand-ins." },
	{ "redact-key", 0, "FILE", FOR_LISTED, set_text, MEMBER(redact_key),
	  "Redact with the secret in FILE, so that several dumps' stand-ins agree." },

	{ "dev", 0, "NAME[/PORT]", FOR_FILTERS, set_link, MEMBER(filter),
	  "Keep the QPs of this RDMA device, or of one of its ports." },
	{ "device", 0, "NAME[/PORT]", FOR_FILTERS, set_link, MEMBER(filter),
	  "This is another name for dev." },
	{ "link", 0, "NAME[/PORT]", FOR_FILTERS, set_link, MEMBER(filter),
	  "So is this." },
	{ "lqpn", 0, "N", FOR_FILTERS, set_count, MEMBER(filter.qpn),
	  "Keep the QPs with this number." },
	{ "pid", 0, "N", FOR_FILTERS, set_count, MEMBER(filter.pid),
	  "Keep the QPs of this process." },
	{ "job", 0, "JOB", FOR_FILTERS, set_text, MEMBER(filter.job),
	  "Keep the QPs of this job." },
	{ "rank", 0, "N", FOR_FILTERS, set_text, MEMBER(filter.rank),
	  "Keep the QPs of this rank." },
	{ "pod", 0, "UID", FOR_FILTERS, set_text, MEMBER(filter.pod),
	  "Keep the QPs of this pod." },
	{ "disk", 0, "NAME", FOR_FILTERS, set_disk, MEMBER(filter.disk),
	  "Keep the failures that took this disk, such as nvme0n1." },
	{ "mount", 0, "FOLDER", FOR_FILTERS, set_mount, MEMBER(filter.mount),
	  "Keep the failures that took this mount." },
	{ "owner", 0, "NAME", FOR_FILTERS, set_text, MEMBER(filter.owner),
	  "Keep the QPs of this kernel module or program." },
	{ "peer", 0, "ADDRESS[:PORT]", FOR_FILTERS, set_peer, MEMBER(filter),
	  "Keep the QPs whose peer has this IP address or GID." },
	{ "cause", 0, "CAUSE", FOR_FILTERS, set_text, MEMBER(filter.cause),
	  "Keep the failures with this cause, such as wc_retry_exc_err." },
	{ "verdict", 0, "VERDICT", FOR_FILTERS, set_text, MEMBER(filter.verdict),
	  "Keep what has this verdict, such as link_down." },
	{ "since", 0, "TIME", FOR_FILTERS, set_moment, MEMBER(filter.since),
	  "Keep what happened at or after this time." },
	{ "until", 0, "TIME", FOR_FILTERS, set_moment, MEMBER(filter.until),
	  "Keep what happened at or before this time." },

	{ "json", 'j', NULL, FOR_ALL, set_flag, MEMBER(print.json),
	  "Print JSON instead of text." },
	{ "pretty", 'p', NULL, FOR_ALL, set_flag, MEMBER(print.pretty),
	  "Indent the JSON." },
	{ "details", 'd', NULL, FOR_ALL, set_flag, MEMBER(print.details),
	  "Show all details." },
	{ "version", 'V', NULL, FOR_ALL, set_flag, MEMBER(version),
	  "Print the version and exit." },
	{ "help", 'h', NULL, FOR_ALL, set_flag, MEMBER(help),
	  "Print help and exit." },
	{ "complete", 0, NULL, FOR_ALL, set_flag, MEMBER(complete),
	  "List the words that may come next, for shell completion." },
	{}
};

/* clang-format on */

struct command;

bool command_takes(const struct command *command, const struct option_row *option);
/* "-o" if it has a letter and an argument, and otherwise "--name". */
const char *option_spelling(const struct option_row *option);
/* Applies the options, and leaves all other words in @arguments. Bad usage is fatal. */
void parse_options(struct arguments *arguments, int argc, char **argv);
/* Refuses options that @command does not take, applies its filter words, and counts the rest. */
void check_arguments(struct arguments *arguments, const struct command *command);

#endif
