/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a log a line at a time, and looks closely only near lines with a distinctive word. */
#ifndef TOOL_INPUT_LOG_SCANNER_H
#define TOOL_INPUT_LOG_SCANNER_H

#include "input/log/log_error.h"

struct scanner;

/* It gives @observer one observation for each error, in the order of their lines. */
struct scanner *scanner_new(struct observer observer);
void scanner_line(struct scanner *scanner, const char *line, size_t length, uint64_t number);
/* At the end of each file. */
void scanner_flush(struct scanner *scanner);
void scanner_free(struct scanner *scanner);

#endif
