// SPDX-License-Identifier: GPL-2.0
/* Finds the two ends of each connection. No clock is consulted, and doubt means no pair. */
#include <stdlib.h>

#include "base/memory.h"
#include "diagnose/fleet.h"
#include "model/facts.h"

struct candidate {
	char *key; /* the same at both ends */
	struct end *end;
	bool is_lower;
};

/* Describes one side, as this end sees it. Returns NULL if the record says too little. */
typedef char *describe_side(const struct record *record, bool own);

/* Random first PSNs name a connection by themselves, even in redacted dumps. */
static char *by_psns(const struct record *record, bool own)
{
	if (record_number(record, "sq_psn") <= 0 || record_number(record, "rq_psn") <= 0 ||
	    !record_get(record, "peer_qpn"))
		return NULL;
	return format_string("%s %s", record_get(record, own ? "qpn" : "peer_qpn"),
			     record_get(record, own ? "sq_psn" : "rq_psn"));
}

static char *by_qp_numbers(const struct record *record, bool own)
{
	if (!record_get(record, "peer_qpn"))
		return NULL;
	return format_string("%s %s", record_get(record, own ? "qpn" : "peer_qpn"),
			     record_get(record, own ? "local_gid" : "peer_gid") ?: "");
}

static char *by_everything(const struct record *record, bool own)
{
	AUTO_FREE char *numbers = by_qp_numbers(record, own);

	if (!numbers || !record_get(record, "sq_psn") || !record_get(record, "rq_psn"))
		return NULL;
	return format_string("%s %s", numbers, record_get(record, own ? "sq_psn" : "rq_psn"));
}

/* All that iWARP has, and a connection that was refused. */
static char *by_ports(const struct record *record, bool own)
{
	if (!record_get(record, "local_port") || !record_get(record, "peer_port") ||
	    !local_address(record) || !peer_address(record))
		return NULL;
	return format_string("%s %s", own ? local_address(record) : peer_address(record),
			     record_get(record, own ? "local_port" : "peer_port"));
}

static bool differ(const struct record *a, const char *key, const struct record *b,
		   const char *twin)
{
	return record_get(a, key) && record_get(b, twin) && !record_is(a, key, record_get(b, twin));
}

/* Numbers and ports are reused, so a looser match must not go against what is known. */
static bool contradict(const struct record *a, const struct record *b)
{
	return differ(a, "peer_qpn", b, "qpn") || differ(a, "qpn", b, "peer_qpn") ||
	       differ(a, "local_port", b, "peer_port") ||
	       (differ(a, "sq_psn", b, "rq_psn") && differ(a, "rq_psn", b, "sq_psn"));
}

static int by_key(const void *a, const void *b)
{
	return strcmp(((const struct candidate *)a)->key, ((const struct candidate *)b)->key);
}

static bool nominate(struct end *end, describe_side *describe, struct candidate *candidate)
{
	AUTO_FREE char *own = end->peer ? NULL : describe(end->record, true);
	AUTO_FREE char *other = own ? describe(end->record, false) : NULL;

	if (!other)
		return false;
	candidate->end = end;
	candidate->is_lower = strcmp(own, other) <= 0;
	candidate->key = format_string("%s|%s", candidate->is_lower ? own : other,
				       candidate->is_lower ? other : own);
	return true;
}

static void pair_by(struct fleet *fleet, describe_side *describe)
{
	AUTO_FREE struct candidate *all = allocate(fleet->end_count, sizeof(*all));
	size_t i, run, count = 0;

	for (i = 0; i < fleet->end_count; i++)
		count += nominate(&fleet->ends[i], describe, &all[count]);
	sort(all, count, sizeof(*all), by_key);
	for (i = 0; i < count; i += run) {
		for (run = 1; i + run < count && !by_key(&all[i], &all[i + run]); run++)
			;
		if (run != 2 || all[i].is_lower == all[i + 1].is_lower ||
		    contradict(all[i].end->record, all[i + 1].end->record))
			continue;
		all[i].end->peer = all[i + 1].end;
		all[i + 1].end->peer = all[i].end;
	}
	for (i = 0; i < count; i++)
		free(all[i].key);
}

void pair_ends(struct fleet *fleet)
{
	pair_by(fleet, by_everything);
	pair_by(fleet, by_psns);
	pair_by(fleet, by_ports);
	pair_by(fleet, by_qp_numbers);
}
