// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "decode/drivers.h"
#include "model/counter_evidence.h"
#include "model/facts.h"
#include "model/host_evidence.h"

#define PSN_MASK 0xffffff
#define ROCE_V2_OVERHEAD 60
/* How long an owner's own timers can take to notice a dead link. */
#define NOTICE_SECONDS 120
/* A driver may fail its QPs just before it reports the port. */
#define PORT_EVENT_DELAY 1.0
#define MAX_PROBE_DELAY 3600

static bool port_went_down(const struct record *record)
{
	bool driver_did_it = record_is(record, KEY_CAUSE, "unknown");
	const struct ring_event *down, *up;

	/* irdma reports its port as down before every removal. */
	if (record_is(record, KEY_CAUSE, "device_reset"))
		return false;
	down = record_event(record, "port_err", driver_did_it ? PORT_EVENT_DELAY : 0);
	up = record_event(record, "port_active", 0);
	/* A link that was back for the whole retry budget is not to blame. */
	if (down && up && up > down && event_offset(up) < -(retry_budget(record) ?: NOTICE_SECONDS))
		return false;
	return down;
}

static bool psn_moved(const struct record *record)
{
	return record_get(record, KEY_RQ_PSN) && record_get(record, KEY_END_RQ_PSN) &&
	       record_number(record, KEY_RQ_PSN) != record_number(record, KEY_END_RQ_PSN);
}

/* What the adapter holds before the first acknowledgment is not documented, so allow for both. */
static enum evidence progress_evidence(const struct record *record)
{
	int64_t first = record_number(record, KEY_SQ_PSN);
	int64_t last = record_number(record, KEY_LAST_ACKED_PSN);

	if (record_get(record, KEY_ESTABLISHED_AT) || psn_moved(record))
		return REACHED_PEER;
	if (first < 0 || last < 0 || last == first || (!last && first != 1))
		return NO_EVIDENCE;
	return last == ((first - 1) & PSN_MASK) ? NEVER_ACKNOWLEDGED : REACHED_PEER;
}

static enum evidence probe_evidence(const struct record *record)
{
	double sent = (double)record_number(record, KEY_PROBE_SENT);
	double small, full;

	if (sent <= 0)
		return NO_EVIDENCE;
	if (record_seconds(record, KEY_PROBE_DELAY) > MAX_PROBE_DELAY)
		return PROBE_TOO_LATE;
	small = (double)record_number(record, KEY_PROBE_SMALL) / sent;
	full = (double)record_number(record, KEY_PROBE_FULL) / sent;
	if (!small && !full)
		return PROBE_UNANSWERED;
	if (small >= 0.9 && !full)
		return PROBE_LOST_FULL_SIZE;
	if (small >= 0.9 && full >= 0.9)
		return PROBE_ANSWERED;
	/* Few small answers and no large one fit heavy loss, and loss on top of a black hole. */
	return full ? PROBE_LOST_SOME : NO_EVIDENCE;
}

static bool happened_recently(const struct record *record, const char *name)
{
	const struct ring_event *event = record_event(record, name, 0);

	return event && event_offset(event) > -NOTICE_SECONDS;
}

/* NULL if the last such event has a status: then it was a timeout, and not the peer's message. */
static const struct ring_event *disconnect_from_peer(const struct record *record, double offset)
{
	const struct ring_event *event = record_event(record, "cm_disconnected", offset);

	return event && equals(event->what, "cm_disconnected") ? event : NULL;
}

struct evidence_set host_evidence(const struct record *record)
{
	const struct ring_event *disconnected = disconnect_from_peer(record, 0);
	int64_t interface_mtu = record_number(record, KEY_INTERFACE_MTU);
	struct evidence_set set = {};

	add_evidence(&set, progress_evidence(record));
	add_evidence(&set, probe_evidence(record));
	if (port_went_down(record))
		add_evidence(&set, PORT_WENT_DOWN);
	if (happened_recently(record, "gid_change") || happened_recently(record, "lid_change") ||
	    happened_recently(record, "pkey_change"))
		add_evidence(&set, ADDRESSING_CHANGED);
	if (interface_mtu > 0 &&
	    record_number(record, KEY_MTU) > interface_mtu - ROCE_V2_OVERHEAD &&
	    record_is(record, KEY_GID_TYPE, "roce_v2"))
		add_evidence(&set, MTU_OVER_INTERFACE);
	if (record_is(record, KEY_NEIGHBOUR, "failed"))
		add_evidence(&set, NEIGHBOUR_FAILED);
	add_all_evidence(&set, counter_evidence(record));
	if (disconnected && !record_event(record, "disconnect", event_offset(disconnected)))
		add_evidence(&set, PEER_DISCONNECTED);
	return set;
}

struct evidence_set evidence_for_peer(const struct record *record)
{
	const struct ring_event *down = record_event(record, "port_err", INFINITY);
	const struct ring_event *up = record_event(record, "port_active", INFINITY);
	struct evidence_set set = {};

	if (psn_moved(record))
		add_evidence(&set, REACHED_PEER);
	if (down && (!up || up < down))
		add_evidence(&set, PEER_PORT_WENT_DOWN);
	if (record_get(record, KEY_IGNORES_PING))
		add_evidence(&set, PEER_IGNORES_PING);
	if (has_evidence(counter_evidence(record), SEQUENCE_ERRORS))
		add_evidence(&set, SEQUENCE_ERRORS);
	if (disconnect_from_peer(record, INFINITY))
		add_evidence(&set, PEER_HEARD_DISCONNECT);
	return set;
}
