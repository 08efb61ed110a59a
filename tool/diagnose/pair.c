// SPDX-License-Identifier: GPL-2.0
/* Finds the two ends of each connection. No clock is consulted, and an uncertain match is none. */
#include <stdlib.h>

#include "base/memory.h"
#include "diagnose/fleet.h"

struct half {
	char *key; /* the same at both ends */
	struct end *end;
	bool is_lower;
};

/* Describes one @side of @qp, as that end sees it. Returns NULL if it knows too little. */
typedef char *describe_side(const struct observation *qp, const struct endpoint *side);

/* Random first PSNs name a connection by themselves, even in redacted dumps. */
static char *by_psns(const struct observation *qp, const struct endpoint *side)
{
	if (qp->local.first_psn <= 0 || qp->peer.first_psn <= 0 || qp->peer.qpn < 0)
		return NULL;
	return format_string("%jd %jd", side->qpn, side->first_psn);
}

static char *by_qp_numbers(const struct observation *qp, const struct endpoint *side)
{
	return qp->peer.qpn < 0 ? NULL : format_string("%jd %s", side->qpn, side->gid ?: "");
}

static char *by_everything(const struct observation *qp, const struct endpoint *side)
{
	if (qp->local.first_psn < 0 || qp->peer.first_psn < 0 || qp->peer.qpn < 0)
		return NULL;
	return format_string("%jd %s %jd", side->qpn, side->gid ?: "", side->first_psn);
}

/* All that iWARP has, and a connection that was refused. */
static char *by_ports(const struct observation *qp, const struct endpoint *side)
{
	if (qp->local.service_port < 0 || qp->peer.service_port < 0 || !qp->local.address ||
	    !qp->peer.address)
		return NULL;
	return format_string("%s %jd", side->address, side->service_port);
}

static bool known_to_differ(int64_t a, int64_t b)
{
	return a >= 0 && b >= 0 && a != b;
}

/* Numbers and ports are reused, so a looser match must not go against what is known. */
static bool contradict(const struct observation *a, const struct observation *b)
{
	return known_to_differ(a->peer.qpn, b->local.qpn) ||
	       known_to_differ(a->local.qpn, b->peer.qpn) ||
	       known_to_differ(a->local.service_port, b->peer.service_port) ||
	       (known_to_differ(a->local.first_psn, b->peer.first_psn) &&
		known_to_differ(a->peer.first_psn, b->local.first_psn));
}

static int by_key(const void *a, const void *b)
{
	return strcmp(((const struct half *)a)->key, ((const struct half *)b)->key);
}

static bool describe_half(struct end *end, describe_side *describe, struct half *half)
{
	AUTO_FREE char *own = end->peer ? NULL : describe(&end->qp, &end->qp.local);
	AUTO_FREE char *other = own ? describe(&end->qp, &end->qp.peer) : NULL;

	if (!other)
		return false;
	half->end = end;
	half->is_lower = strcmp(own, other) <= 0;
	half->key = format_string("%s|%s", half->is_lower ? own : other,
				  half->is_lower ? other : own);
	return true;
}

static void pair_by(struct fleet *fleet, describe_side *describe)
{
	AUTO_FREE struct half *all = allocate(fleet->end_count, sizeof(*all));
	size_t i, run, count = 0;

	for (i = 0; i < fleet->end_count; i++)
		count += describe_half(&fleet->ends[i], describe, &all[count]);
	sort(all, count, sizeof(*all), by_key);
	for (i = 0; i < count; i += run) {
		for (run = 1; i + run < count && !by_key(&all[i], &all[i + run]); run++)
			;
		if (run != 2 || all[i].is_lower == all[i + 1].is_lower ||
		    contradict(&all[i].end->qp, &all[i + 1].end->qp))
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
