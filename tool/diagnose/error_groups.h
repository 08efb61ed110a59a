/* SPDX-License-Identifier: GPL-2.0 */
/* The errors found in a log. Repeats are folded, so memory does not grow with the log. */
#ifndef TOOL_DIAGNOSE_ERROR_GROUPS_H
#define TOOL_DIAGNOSE_ERROR_GROUPS_H

#include "base/json.h"
#include "decode/error_info.h"
#include "input/log/paste.h"

#define DETAIL_SIZE 256
#define MAX_NAMED_QPS 8
#define MAX_NAMED_PEERS 4

/* What makes two reports of one error the same line of the answer. */
struct origin {
	const char *printer;
	char host[NAME_SIZE];
	char device[NAME_SIZE];
	char vendor_code[2 * NAME_SIZE];
	char detail[DETAIL_SIZE];
};

/* One error, from one line. */
struct finding {
	const struct error_info *info;
	const char *code_kind; /* "status", "event" or "reason"; NULL if the info has no number */
	int64_t code;
	struct origin origin;
	char peer[NAME_SIZE];
	const char *caveat; /* what is ambiguous, or misleading, about the line */
	int64_t qpn; /* -1 if unknown */
	uint64_t line;
	bool repeats_last; /* it only names another QP of the last finding */
};

struct sighting {
	struct origin origin;
	uint64_t count;
	uint64_t line;
	uint32_t qpns[MAX_NAMED_QPS];
	char peers[MAX_NAMED_PEERS][NAME_SIZE];
	unsigned int qpn_count;
	unsigned int peer_count;
	bool has_more;
};

struct problem {
	const struct error_info *info;
	const char *code_kind;
	int64_t code;
	uint64_t count;
	uint64_t unlisted; /* reports past the sightings that are kept */
	struct sighting *sightings;
	size_t sighting_count;
	json *caveats;
};

/* In the order of first appearance. */
struct findings {
	struct problem *problems;
	size_t count;
};

void findings_add(struct findings *findings, const struct finding *finding);
void findings_free(struct findings *findings);

#endif
