/* SPDX-License-Identifier: GPL-2.0 */
/* Reads dumps, journal exports and programs' logs, in any mix. */
#ifndef TOOL_INPUT_MIXED_H
#define TOOL_INPUT_MIXED_H

#include "input/log/log_error.h"
#include "input/source.h"

/* Records go to @sources, whose counts take in the logs too. Lines of logs go to @lines. */
void mixed_read(struct sources *sources, const struct paths *paths, struct observer lines);

#endif
