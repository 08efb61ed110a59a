// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/memory.h"
#include "diagnose/clocks.h"
#include "diagnose/order.h"

#define COMMON_SHARE 0.8

/* A failed connection, once from each of its addresses. */
struct touch {
	const char *address;
	const char *other;
};

static bool blames_peer(const struct end *end)
{
	return is_failure(&end->qp) && is_peers_victim(end->diagnosis.verdict);
}

/* A time at which a failure was found orders nothing. */
static const struct end *first_end(const struct end *a, const char **basis)
{
	const struct end *b = a->peer;
	struct clock_offset offset = any_offset_between(&a->qp, &b->qp);
	double b_earlier = seconds_earlier(&a->qp, &b->qp, offset);

	*basis = "the other end was closed unverified, and may have failed too";
	if (b->qp.status == QP_UNVERIFIED)
		return NULL;
	*basis = "the other end's record is from before the failure";
	if (b->qp.status == QP_LIVE && !has_evidence(a->diagnosis.evidence, PEER_IS_KNOWN))
		return NULL;
	*basis = "its record explains the other's";
	if (blames_peer(a) != blames_peer(b))
		return blames_peer(a) ? b : a;
	*basis = "only this end failed";
	if (!is_failure(&b->qp))
		return a;
	*basis = "a failure was only found later, so its time proves nothing";
	if (!has_exact_time(&a->qp) || !has_exact_time(&b->qp))
		return NULL;
	*basis = "the clocks cannot be related closely enough";
	if (!offset.is_known || fabs(b_earlier) <= offset.max_error)
		return NULL;
	*basis = "by time, with the clocks related through the handshake";
	return b_earlier > 0 ? b : a;
}

struct failure_order who_was_first(const struct end *end)
{
	struct failure_order order = {};

	order.first = first_end(end, &order.basis);
	/* When both only heard nothing, both are the path's victims. */
	if (order.first && is_failure(&order.first->peer->qp) &&
	    (blames_peer(order.first->peer) ||
	     !has_evidence(order.first->diagnosis.evidence, SILENCE)))
		order.victim = order.first->peer;
	return order;
}

bool speaks_for_connection(const struct end *end)
{
	return !end->peer || !is_failure(&end->peer->qp) || end < end->peer;
}

static int by_address(const void *left, const void *right)
{
	const struct touch *a = left, *b = right;

	return strcmp(a->address, b->address) ?: strcmp(a->other, b->other);
}

static const struct end *end_with_address(const struct fleet *fleet, const char *address)
{
	size_t i;

	for (i = 0; address && i < fleet->end_count; i++) {
		if (equals(fleet->ends[i].qp.local.address, address))
			return &fleet->ends[i];
	}
	return NULL;
}

struct common_address find_common(const struct fleet *fleet, struct end **failures, size_t count)
{
	AUTO_FREE struct touch *touches = allocate(2 * count, sizeof(*touches));
	struct common_address common = {};
	size_t i, run, used = 0;

	for (i = 0; i < count; i++) {
		const char *local = failures[i]->qp.local.address;
		const char *peer = failures[i]->qp.peer.address;

		if (local && peer && speaks_for_connection(failures[i])) {
			touches[used++] = (struct touch){ local, peer };
			touches[used++] = (struct touch){ peer, local };
		}
	}
	sort(touches, used, sizeof(*touches), by_address);
	common.total = used / 2;
	for (i = 0; i < used; i += run) {
		for (run = 1;
		     i + run < used && equals(touches[i].address, touches[i + run].address); run++)
			;
		if ((double)run >= COMMON_SHARE * (double)common.total &&
		    run > common.connections &&
		    !equals(touches[i].other, touches[i + run - 1].other)) {
			common.address = touches[i].address;
			common.connections = run;
		}
	}
	common.end = end_with_address(fleet, common.address);
	return common;
}
