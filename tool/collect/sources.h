/* SPDX-License-Identifier: GPL-2.0 */
/* The host's state, for a dump. */
#ifndef TOOL_COLLECT_SOURCES_H
#define TOOL_COLLECT_SOURCES_H

#include "input/archive.h"
#include "model/record.h"

/* Adds a member for each source, and a line to @notes for each that gave nothing. */
void gather_sources(struct dump *dump, const struct records *failures, double timeout,
		    struct text *notes);

#endif
