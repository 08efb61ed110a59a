/* SPDX-License-Identifier: GPL-2.0 */
/* Help and shell completion, drawn from the tables of commands and options. */
#ifndef TOOL_COMMANDS_HELP_H
#define TOOL_COMMANDS_HELP_H

#include "commands/command.h"

/* Such as "rdma-qperr list [--all] [FILTER]...". */
const char *usage_of(const struct command *command);
/* @commands ends with NULL. */
void print_overview(FILE *out, const struct command *const *commands);
void print_help(const struct command *command);
/*
 * A line for each word that may follow @command, or begin a command line if that is NULL. After
 * an option comes the name of its argument, and the line ": NAME" names the plain arguments.
 */
void print_completions(const struct command *command, const struct command *const *commands);

#endif
