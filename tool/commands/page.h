/* SPDX-License-Identifier: GPL-2.0 */
/* The option --html, which "merge" and "blame" share. */
#ifndef TOOL_COMMANDS_PAGE_H
#define TOOL_COMMANDS_PAGE_H

#include "commands/command.h"
#include "report/blame.h"

/* Bad usage is fatal. */
void check_page_options(const struct arguments *arguments);
/* Frees @report. */
void write_page(const struct arguments *arguments, json *report, const struct inquiry *inquiry,
		const struct findings *findings);

#endif
