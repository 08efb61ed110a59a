// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "diagnose/peer.h"
#include "model/facts.h"

#define CLOCK_DRIFT 200e-6
#define OWN_FAULTS \
	(IS(DEVICE_FAILED) | IS(CQ_OVERRAN) | IS(CQ_FAILED) | IS(LKEY_REFUSED) | IS(BAD_REQUEST))

static bool psn_stood_still(const struct record *record)
{
	return record_get(record, "rq_psn") &&
	       record_number(record, "rq_psn") == record_number(record, "end_rq_psn");
}

static double handshake_seconds(const struct record *record)
{
	const struct ring_event *call = record_event(record, "accept", INFINITY) ?:
						record_event(record, "connect", INFINITY);

	return record_seconds(record, "established_mono") -
	       (call ? origin_mono(record) + event_offset(call) : birth_mono(record));
}

struct peer peer_of(const struct record *record, const struct record *other)
{
	double ours = record_seconds(record, "established_mono");
	double theirs = record_seconds(other, "established_mono");
	struct peer peer = { other, ours - theirs, 0, ours >= 0 && theirs >= 0 };

	if (peer.has_offset)
		peer.doubt = fmax(handshake_seconds(record), handshake_seconds(other)) +
			     fabs(origin_mono(record) - ours) * CLOCK_DRIFT;
	return peer;
}

static double lifetime(const struct record *record)
{
	return origin_mono(record) - birth_mono(record);
}

static uint64_t closed_peer_signs(const struct record *record, const struct peer *peer,
				  uint64_t own)
{
	/* How long before our failure it closed. */
	double lead = origin_mono(record) - (origin_mono(peer->record) + peer->offset);

	if (own & IS(PEER_DISCONNECTED))
		return IS(PEER_CLOSED_EARLIER);
	if (!peer->has_offset)
		return lifetime(peer->record) > lifetime(record) - retry_budget(record) ?
			       IS(PEER_WAS_THERE) :
			       0;
	if (lead < peer->doubt)
		return IS(PEER_WAS_THERE);
	/* A close during our retries, or before a mere finding, may be an effect. */
	if (record_get(record, "failed_at") && retry_budget(record) &&
	    lead - peer->doubt > retry_budget(record) * 0.75)
		return IS(PEER_CLOSED_EARLIER);
	return 0;
}

static uint64_t failed_peer_signs(const struct record *record, const struct peer *peer,
				  uint64_t own)
{
	uint64_t theirs = failure_signs(peer->record), signs = 0;
	bool exact = peer->has_offset && record_get(peer->record, "failed_at");
	double lead = origin_mono(record) - (origin_mono(peer->record) + peer->offset);

	if (exact && lead < -peer->doubt && own & IS(SILENCE))
		return IS(PEER_WAS_THERE);
	if (theirs & IS(RKEY_REFUSED))
		signs |= IS(PEER_SAW_RKEY_REFUSED);
	if (theirs & IS(RECEIVER_NOT_READY))
		signs |= IS(PEER_SAW_NOT_READY);
	if (theirs & IS(MESSAGE_TOO_LONG))
		signs |= IS(PEER_SAW_TOO_LONG);
	if (own & IS(PEER_DISCONNECTED) || port_loss(peer->record) || theirs & OWN_FAULTS ||
	    (own & IS(SILENCE) && !(theirs & (IS(SILENCE) | IS(PEER_DISCONNECTED))) &&
	     (signs || (exact && record_get(record, "failed_at") && lead > peer->doubt))))
		return signs | IS(PEER_FAILED_EARLIER);
	return signs | (theirs & (IS(RETRIES_RAN_OUT) | IS(OWNER_GAVE_UP) | IS(PEER_DISCONNECTED)) ?
				IS(PEER_WAS_THERE) :
				0);
}

uint64_t peer_signs(const struct record *record, const struct peer *peer, uint64_t own)
{
	const struct record *other = peer->record;
	const struct ring_event *heard = record_event(other, "cm_disconnected", INFINITY);
	const struct ring_event *down = record_event(other, "port_err", INFINITY);
	const struct ring_event *up = record_event(other, "port_active", INFINITY);
	uint64_t signs = IS(PEER_WAS_THERE);

	if (has_failed(other))
		signs = failed_peer_signs(record, peer, own);
	else if (record_is(other, "status", "closed"))
		signs = closed_peer_signs(record, peer, own);
	if (psn_moved(other))
		signs |= IS(REACHED_PEER);
	else if (psn_stood_still(other) && psn_stood_still(record) && !(own & IS(REACHED_PEER)))
		signs |= IS(NOTHING_ARRIVED);
	if (down && (!up || up < down))
		signs |= IS(PEER_PORT_WENT_DOWN);
	if (record_get(other, "ignores_ping"))
		signs |= IS(PEER_IGNORES_PING);
	if (heard && equals(heard->what, "cm_disconnected") && !(own & IS(PEER_DISCONNECTED)))
		signs |= IS(PEER_HEARD_DISCONNECT);
	return signs | (has_sequence_errors(other) ? IS(SEQUENCE_ERRORS) : 0);
}
