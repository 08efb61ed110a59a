/* SPDX-License-Identifier: GPL-2.0 */
/* The errors of a log, by kind. Repeats are folded, so memory does not grow with the log. */
#ifndef TOOL_DIAGNOSE_ERROR_GROUPS_H
#define TOOL_DIAGNOSE_ERROR_GROUPS_H

#include "decode/error_info.h"
#include "model/log_line.h"
#include "model/observation.h"

#define MAX_NAMED_QPS 8
#define MAX_NAMED_PEERS 4

/* The reports of one error that agree in the first five members: one line of the answer. */
struct error_source {
	char *reporter;
	char *host;
	char *device;
	char *vendor_code;
	char *detail;

	uint64_t count;
	uint64_t first_line;
	uint32_t qpns[MAX_NAMED_QPS];
	char *peers[MAX_NAMED_PEERS];
	unsigned int qpn_count;
	unsigned int peer_count;
	bool has_more; /* QPs or peers than are named */
};

struct error_group {
	const struct error_info *info;
	const char *code_kind; /* see struct log_line */
	int64_t code;
	uint64_t count;
	uint64_t unlisted; /* reports past the sources that are kept */
	struct error_source *sources;
	size_t source_count;
	const char **caveats;
	size_t caveat_count;
};

/* In the order of first appearance. */
struct error_groups {
	struct error_group *items;
	size_t count;
};

/* Adds an observation from a log to a struct error_groups. It can be the log reader's callback. */
void error_groups_add(void *groups, const struct observation *observation);
void error_groups_free(struct error_groups *groups);

#endif
