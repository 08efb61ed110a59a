// SPDX-License-Identifier: GPL-2.0
/* Finds the two ends of each connection. An uncertain match is none. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "diagnose/fleet.h"

/* Where numbers come round again, the wall clocks must show which two ends were made together. */
#define TOGETHER_SECONDS 120
#define CLEAR_MARGIN 10
/* More than this lies between two jobs, and not between two clocks. */
#define APART_SECONDS (15 * 3600)

struct half {
	char *key; /* the same at both ends */
	struct end *end;
	double born; /* by its host's wall clock */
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

/* InfiniBand needs no GID within a subnet, and hosts that are alike use the same QP numbers. */
static char *by_lids(const struct observation *qp, const struct endpoint *side)
{
	if (qp->peer.qpn < 0 || qp->local.lid <= 0 || qp->peer.lid <= 0)
		return NULL;
	return format_string("%jd lid %jd %jd", side->qpn, side->lid, side->first_psn);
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
	       known_to_differ(a->local.lid, b->peer.lid) ||
	       known_to_differ(a->peer.lid, b->local.lid) ||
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
	AUTO_FREE char *own = end->peer || end->is_superseded ? NULL :
								describe(&end->qp, &end->qp.local);
	AUTO_FREE char *other = own ? describe(&end->qp, &end->qp.peer) : NULL;

	if (!other)
		return false;
	half->end = end;
	half->is_lower = strcmp(own, other) <= 0;
	half->key = format_string("%s|%s", half->is_lower ? own : other,
				  half->is_lower ? other : own);
	return true;
}

static int by_key_then_birth(const void *left, const void *right)
{
	const struct half *a = left, *b = right;

	return by_key(a, b)				 ?:
		       compare_numbers(a->born, b->born) ?:
							   (a->end > b->end) - (a->end < b->end);
}

/* One QP has two records if its device was renamed, or the module loaded again. */
static bool is_same_qp(const struct half *earlier, const struct half *later)
{
	const struct end *a = earlier->end, *b = later->end;

	if (earlier->is_lower != later->is_lower)
		return false;
	if (a->host == b->host)
		return a->qp.created == b->qp.created;
	return b->qp.is_older_than_module && a->qp.pid == b->qp.pid && a->qp.owner == b->qp.owner;
}

static bool knows_more(const struct observation *a, const struct observation *b)
{
	if (a->status != b->status)
		return a->status > b->status;
	return a->is_older_than_module != b->is_older_than_module ? a->is_older_than_module :
								    a->seen > b->seen;
}

/* Moves the best record of each QP to the front, in the order of birth. Returns how many. */
static size_t drop_doubles(struct half *run, size_t length)
{
	size_t i, kept = 0, last[2] = { SIZE_MAX, SIZE_MAX };
	struct half *earlier;

	for (i = 0; i < length; i++) {
		earlier = last[run[i].is_lower] < kept ? &run[last[run[i].is_lower]] : NULL;
		if (!earlier || !is_same_qp(earlier, &run[i])) {
			last[run[i].is_lower] = kept;
			run[kept].end = run[i].end;
			run[kept].born = run[i].born;
			run[kept++].is_lower = run[i].is_lower;
		} else if (knows_more(&run[i].end->qp, &earlier->end->qp)) {
			earlier->end->is_superseded = true;
			earlier->end = run[i].end;
		} else {
			run[i].end->is_superseded = true;
		}
	}
	return kept;
}

/* Only random PSNs, or the ports that a connection manager chose, name one connection for good. */
static bool may_be_reused(const struct observation *qp)
{
	return qp->local.first_psn <= 0 && qp->local.service_port < 0 && !qp->is_older_than_module;
}

static bool belong_together(const struct half *run, size_t length, size_t first)
{
	const struct half *a = &run[first], *b = a + 1;
	double gap = b->born - a->born;

	if (a->is_lower == b->is_lower || a->end->peer || contradict(&a->end->qp, &b->end->qp))
		return false;
	if (length == 2)
		return !(gap > APART_SECONDS && may_be_reused(&a->end->qp) &&
			 may_be_reused(&b->end->qp));
	return gap < TOGETHER_SECONDS &&
	       (!first || a->born - a[-1].born > gap * CLEAR_MARGIN + 1) &&
	       (first + 2 == length || b[1].born - b->born > gap * CLEAR_MARGIN + 1);
}

static void pair_run(struct half *run, size_t length)
{
	size_t i;

	length = drop_doubles(run, length);
	for (i = 0; i + 1 < length; i++) {
		if (belong_together(run, length, i)) {
			run[i].end->peer = run[i + 1].end;
			run[i + 1].end->peer = run[i].end;
		}
	}
}

static void pair_by(struct fleet *fleet, describe_side *describe)
{
	AUTO_FREE struct half *all = allocate(fleet->end_count, sizeof(*all));
	size_t i, run, count = 0;
	struct end *end;

	for (end = fleet->ends; end < fleet->ends + fleet->end_count; end++) {
		if (describe_half(end, describe, &all[count]))
			all[count++].born = end->qp.created + fleet->hosts[end->host].to_own_wall;
	}
	sort(all, count, sizeof(*all), by_key_then_birth);
	for (i = 0; i < count; i += run) {
		for (run = 1; i + run < count && !by_key(&all[i], &all[i + run]); run++)
			;
		pair_run(&all[i], run);
	}
	for (i = 0; i < count; i++)
		free(all[i].key);
}

void pair_ends(struct fleet *fleet)
{
	pair_by(fleet, by_lids);
	pair_by(fleet, by_everything);
	pair_by(fleet, by_psns);
	pair_by(fleet, by_ports);
	pair_by(fleet, by_qp_numbers);
}
