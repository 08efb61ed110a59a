/* SPDX-License-Identifier: GPL-2.0 */
/* What a file, and a wrapper such as the journal's JSON, say about a line from outside it. */
#ifndef TOOL_INPUT_LOG_ENVELOPE_H
#define TOOL_INPUT_LOG_ENVELOPE_H

#include "model/log_line.h"
#include "model/observation.h"

struct log_file {
	const char *name; /* NULL for standard input */
	const char *host; /* NULL unless it is in a sos report or a dump */
	uint64_t index;
	unsigned int copy; /* see struct log_line */
};

/* What is not known is empty, or -1. */
struct envelope {
	uint64_t line;
	int64_t pid;
	struct interval when;
	char time[40]; /* in place of @when, since few lines need it read */
	char host[LOG_NAME_SIZE];
};

static inline void envelope_clear(struct envelope *envelope, uint64_t line)
{
	envelope->line = line;
	envelope->pid = -1;
	envelope->when.clock = CLOCK_KIND_NONE;
	*envelope->time = '\0';
	*envelope->host = '\0';
}

#endif
