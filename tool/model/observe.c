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
	return record_is(record, KEY_STATUS, "closed") ? QP_CLOSED : QP_LIVE;
}

/* A failure that was only found can have happened at any time in the QP's life. */
static struct interval interval_of(const struct record *record, double created)
{
	double latest = origin_mono(record);
	struct interval when = { latest, latest, CLOCK_KIND_MONOTONIC };

	if (has_failed(record) && !record_get(record, KEY_FAILED_AT))
		when.earliest = record_get(record, KEY_CREATED_MONO) && created < latest ?
					created :
					-INFINITY;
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

void observation_inherit(struct observation *failure, const struct observation *older)
{
	if (!failure->record || !older->record)
		return;
	record_inherit(failure->record, older->record);
	*failure = observe_record(failure->record, failure->host);
}
