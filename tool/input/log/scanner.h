/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a log a line at a time, and looks closely only at lines that have a format's words. */
#ifndef TOOL_INPUT_LOG_SCANNER_H
#define TOOL_INPUT_LOG_SCANNER_H

#include "input/log/envelope.h"
#include "input/log/log_error.h"

struct scanner;

/* It gives @observer one observation for each error, in the order of their lines. */
struct scanner *scanner_new(struct observer observer);
/* @file must last until scanner_finish(). */
void scanner_start(struct scanner *scanner, const struct log_file *file);
/* @line need not end with a NUL. */
void scanner_line(struct scanner *scanner, const char *line, size_t length,
		  const struct envelope *envelope);
void scanner_finish(struct scanner *scanner);
void scanner_free(struct scanner *scanner);

#endif
