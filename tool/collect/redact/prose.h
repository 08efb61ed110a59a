/* SPDX-License-Identifier: GPL-2.0 */
/* Redacts a line that is not a key and its value. */
#ifndef TOOL_COLLECT_REDACT_PROSE_H
#define TOOL_COLLECT_REDACT_PROSE_H

#include "collect/redact/redactor.h"

/* Where a line is, which decides the rules for it. */
enum layout {
	IN_MANIFEST = 1 << 0,
	IN_RECORDS = 1 << 1,
	IN_EVENTS = 1 << 2,
	IN_FIGURES = 1 << 3, /* counters and settings */
	IN_VERSIONS = 1 << 4,
	IN_QPS = 1 << 5,
	IN_NETWORK = 1 << 6, /* what ip, rdma and the bonding driver print */
	IN_LOG = 1 << 7,
	IN_FILE_NAME = 1 << 8,
	IN_OWN_WORDS = 1 << 9, /* the module's sentences, which hold no names */
	IN_PRIVATE_DATA = 1 << 10,
};

void redact_prose(struct redactor *redactor, const char *line, enum layout layout,
		  struct text *out);

#endif
