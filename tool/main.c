// SPDX-License-Identifier: GPL-2.0
/* rdma-qperr: finds the command, and runs it. */
#include "commands/help.h"

/* checkpatch: ignore AVOID_EXTERNS, since only this list knows the commands. */
extern const struct command list_command, show_command, watch_command, incidents_command,
	probe_command, merge_command, blame_command, scan_command, explain_command, decode_command,
	dump_command, metrics_command, doctor_command, drill_command, collect_command,
	baseline_command, health_command;

static const struct command *const commands[] = {
	&list_command,	    &show_command,     &watch_command,
	&incidents_command, &probe_command,    &merge_command,
	&blame_command,	    &scan_command,     &explain_command,
	&decode_command,    &dump_command,     &metrics_command,
	&health_command,    &doctor_command,   &drill_command,
	&collect_command,   &baseline_command, NULL,
};

static const char *shift_word(struct arguments *arguments)
{
	if (!arguments->word_count)
		return NULL;
	arguments->word_count--;
	return *arguments->words++;
}

static const struct command *find_command(const char *name)
{
	size_t i;

	for (i = 0; commands[i]; i++) {
		if (equals(commands[i]->name, name))
			return commands[i];
	}
	die_of_usage("there is no command '%s'", name);
}

static int dispatch(struct arguments *arguments)
{
	const char *name = shift_word(arguments);
	const struct command *command;

	if (arguments->version) {
		puts("rdma-qperr " VERSION);
		return 0;
	}
	if (equals(name, "help")) {
		arguments->help = true;
		name = shift_word(arguments);
	}
	command = name ? find_command(name) : NULL;
	if (arguments->complete) {
		print_completions(command, commands);
		return 0;
	}
	if (!command) {
		print_overview(arguments->help ? stdout : stderr, commands);
		return arguments->help ? 0 : EXIT_USAGE;
	}
	if (arguments->help) {
		print_help(command);
		return 0;
	}
	check_arguments(arguments, command);
	return command->run(arguments);
}

/* Before the options are read, since a mistake in them is an error too. */
static int error_status_for(char **words)
{
	size_t i;

	for (; *words; words++) {
		for (i = 0; commands[i]; i++) {
			if (equals(commands[i]->name, *words))
				return commands[i]->error_status;
		}
	}
	return 0;
}

int main(int argc, char **argv)
{
	struct arguments arguments = {};
	int status;

	error_status = error_status_for(argv + !!argc);
	parse_options(&arguments, argc, argv);
	print_options = arguments.print;
	status = dispatch(&arguments);
	if (flush_output())
		die("cannot write the output: %s", strerror(flush_output()));
	return status;
}
