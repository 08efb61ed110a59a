/* SPDX-License-Identifier: GPL-2.0 */
/* Who printed a line that no row knows, by the marks that each program leaves on its lines. */
#ifndef TOOL_INPUT_LOG_PRINTERS_H
#define TOOL_INPUT_LOG_PRINTERS_H

#include "input/log/expression.h"

/* UNKNOWN_PROGRAM if nothing gives it away. */
const char *printer_of(struct span line);

#endif
