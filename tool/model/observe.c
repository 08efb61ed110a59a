// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>

#include "base/map.h"
#include "decode/drivers.h"
#include "model/facts.h"
#include "model/host_evidence.h"
#include "model/observe.h"

static enum qp_status qp_status_of(const struct record *record)
{
	if (has_failed(record))
		return QP_FAILED;
	if (!record_is(record, KEY_STATUS, "closed"))
		return QP_LIVE;
	return record_is(record, KEY_UNVERIFIED, "yes") ? QP_UNVERIFIED : QP_CLOSED;
}

static enum stall stall_of(const struct record *record)
{
	if (!record_get(record, KEY_STALLED_AT))
		return NEVER_STALLED;
	return qp_status_of(record) != QP_LIVE || record_get(record, KEY_STALL_ENDED_AT) ||
			       record_get(record, KEY_LAST_SEEN_AT) ?
		       STALL_ENDED :
		       STALLED;
}

/* A failure that was only found can have happened at any time since the QP was last well. */
static struct interval interval_of(const struct record *record, double created)
{
	double latest = origin_mono(record), healthy = record_seconds(record, KEY_LAST_HEALTHY_MONO);
	struct interval when = { latest, latest, CLOCK_KIND_MONOTONIC };

	if (!has_failed(record) || record_get(record, KEY_FAILED_AT))
		return when;
	if (healthy >= 0 && healthy < latest)
		when.earliest = healthy;
	else if (record_get(record, KEY_CREATED_MONO) && created < latest)
		when.earliest = created;
	else
		when.earliest = -INFINITY;
	return when;
}

static double handshake_seconds(const struct observation *qp, const struct record *record)
{
	const struct ring_event *call = record_event(record, "accept", INFINITY) ?:
						record_event(record, "connect", INFINITY);

	return qp->established - (call ? qp->when.latest + event_offset(call) : qp->created);
}

static void observe_endpoints(struct observation *qp, const struct record *record)
{
	qp->local = (struct endpoint){
		.address = intern(local_address(record)),
		.gid = intern(record_get(record, KEY_LOCAL_GID)),
		.lid = -1,
		.qpn = record_number(record, KEY_QPN),
		.service_port = record_number(record, KEY_LOCAL_PORT),
		.first_psn = record_number(record, KEY_SQ_PSN),
	};
	qp->peer = (struct endpoint){
		.address = intern(peer_address(record)),
		.gid = intern(record_get(record, KEY_PEER_GID)),
		.lid = record_number(record, KEY_PEER_LID),
		.qpn = record_number(record, KEY_PEER_QPN),
		.service_port = record_number(record, KEY_PEER_PORT),
		.first_psn = record_number(record, KEY_RQ_PSN),
	};
}

struct observation observe_record(struct record *record, const char *host)
{
	struct observation qp = {
		.reporter = "rdma_qperr",
		.host = host,
		.device = intern(record_get(record, KEY_DEVICE)),
		.port = record_number(record, KEY_PORT),
		.is_infiniband = record_is(record, KEY_TRANSPORT, "ib"),
		.owner = intern(record_get(record, KEY_OWNER)),
		.pid = record_number(record, KEY_PID),
		.queue = record_number(record, KEY_QUEUE),
		.owner_is_process = is_process(record),
		.status = qp_status_of(record),
		.status_name = intern(record_get(record, KEY_STATUS)),
		.id = record_number(record, KEY_ID),
		.cause = cause_of_record(record),
		.stall = stall_of(record),
		.is_older_than_module = record_get(record, KEY_FIRST_SEEN_MONO),
		.created = birth_mono(record),
		.established = record_seconds(record, KEY_ESTABLISHED_MONO),
		.retry_seconds = retry_budget(record),
		.evidence = host_evidence(record),
		.evidence_for_peer = evidence_for_peer(record),
		.record = record,
	};

	observe_endpoints(&qp, record);
	qp.when = interval_of(record, qp.created);
	qp.handshake_seconds = handshake_seconds(&qp, record);
	snprintf(qp.wall_time, sizeof(qp.wall_time), "%s", origin_at(record) ?: "");
	add_all_evidence(&qp.evidence, qp.cause.evidence);
	qp.received_nothing = qp.peer.first_psn >= 0 &&
			      !driver_named(record_get(record, KEY_DRIVER))->hides_psns &&
			      qp.peer.first_psn == record_number(record, KEY_END_RQ_PSN);
	return qp;
}

void observe_again(struct observation *qp)
{
	struct observation fresh = observe_record(qp->record, qp->host);

	fresh.storm_size = qp->storm_size;
	fresh.storm_kept = qp->storm_kept;
	fresh.dropped = qp->dropped;
	*qp = fresh;
}

void observation_inherit(struct observation *qp, const struct observation *older)
{
	/* What held for a QP while it was well need not have held when it failed. */
	if (!qp->record || !older->record || is_failure(qp) != is_failure(older))
		return;
	record_inherit(qp->record, older->record);
	observe_again(qp);
}
