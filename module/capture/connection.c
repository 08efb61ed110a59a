// SPDX-License-Identifier: GPL-2.0
#include <linux/in6.h>

#include "base/clock.h"
#include "base/ulp.h"
#include "capture/connection.h"
#include "capture/device_loss.h"
#include "capture/interface.h"
#include "capture/sweep.h"
#include "device/device.h"
#include "record/backlog.h"
#include "record/routine.h"

void qperr_address_from_socket(struct qperr_address *address, const struct sockaddr_storage *from)
{
	const struct sockaddr_in6 *v6 = (const void *)from;
	const struct sockaddr_in *v4 = (const void *)from;

	memset(address, 0, sizeof(*address));
	if (from->ss_family == AF_INET) {
		memcpy(address->bytes, &v4->sin_addr, sizeof(v4->sin_addr));
		address->port = ntohs(v4->sin_port);
		address->family = AF_INET;
	} else if (from->ss_family == AF_INET6) {
		memcpy(address->bytes, &v6->sin6_addr, sizeof(v6->sin6_addr));
		address->port = ntohs(v6->sin6_port);
		address->family = AF_INET6;
	}
}

void qperr_reject_fill(struct qperr_reject *reject, int status, const void *data, size_t length,
		       bool sent)
{
	*reject = (struct qperr_reject){ .status = status, .seen = true, .sent = sent };
	if (!data)
		return;
	reject->length = min_t(size_t, length, U8_MAX);
	memcpy(reject->data, data, min(length, sizeof(reject->data)));
}

enum qperr_cause_kind qperr_cm_failure(enum rdma_cm_event_type type)
{
	switch (type) {
	case RDMA_CM_EVENT_REJECTED:
		return QPERR_CAUSE_CM_REJECTED;
	case RDMA_CM_EVENT_UNREACHABLE:
		return QPERR_CAUSE_CM_UNREACHABLE;
	case RDMA_CM_EVENT_ADDR_ERROR:
	case RDMA_CM_EVENT_ROUTE_ERROR:
	case RDMA_CM_EVENT_CONNECT_ERROR:
		return QPERR_CAUSE_CM_CONNECT_ERROR;
	default:
		return QPERR_CAUSE_NONE;
	}
}

void qperr_capture_addresses(struct qperr_record *rec, const struct rdma_addr *addresses)
{
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	qperr_address_from_socket(&rec->facts.connection.local, &addresses->src_addr);
	qperr_address_from_socket(&rec->facts.connection.peer, &addresses->dst_addr);
	if (!rec->facts.interface.index && addresses->dev_addr.net)
		qperr_interface_copy(&rec->facts.interface,
				     dev_get_by_index_rcu(addresses->dev_addr.net,
							  addresses->dev_addr.bound_dev_if));
	qperr_record_unlock(rec, flags);
}

/* A QP that is refused never gets its path from a modify call. */
void qperr_capture_gids(struct qperr_record *rec, const union ib_gid *local,
			const union ib_gid *peer)
{
	struct qperr_path *path = &rec->facts.path;
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	path->local_gid = *local;
	path->peer_gid = *peer;
	path->has_local_gid = true;
	path->has_peer_gid = true;
	qperr_record_unlock(rec, flags);
}

void qperr_capture_handshake(struct qperr_record *rec, enum qperr_role role, const void *data,
			     size_t length)
{
	unsigned long flags;

	/* A process that connects also "accepts" the peer's answer. */
	if (READ_ONCE(rec->facts.connection.established) || !qperr_record_lock(rec, flags))
		return;
	qperr_record_event(rec, QPERR_EV_CM_CALL,
			   role == QPERR_ROLE_CLIENT ? QPERR_CM_CONNECT : QPERR_CM_ACCEPT, 0);
	rec->facts.connection.role = role;
	if (data && rec->ulp && rec->ulp->read_connect)
		rec->ulp->read_connect(data, length, &rec->facts.connection.name);
	qperr_record_unlock(rec, flags);
}

static void fail_to_connect(struct qperr_record *rec, const struct qperr_cm_event *event, u64 time)
{
	struct qperr_cause cause = {
		.time = time,
		.status = event->status,
		.kind = qperr_cm_failure(event->type),
		.code = event->type,
	};

	lockdep_assert_held(&rec->lock);
	if (event->type == RDMA_CM_EVENT_REJECTED && !rec->facts.reject.seen)
		qperr_reject_fill(&rec->facts.reject, event->status, event->data, event->length,
				  false);
	WRITE_ONCE(rec->dev->last_refusal, time);
	qperr_record_fail(rec, &cause);
}

/* siw connects its socket within the call, so what others report as an event is its result. */
static enum rdma_cm_event_type event_for(const struct qperr_record *rec, int err)
{
	if (!qperr_device_is_iwarp(rec->dev))
		return RDMA_CM_EVENT_CONNECT_ERROR;
	switch (err) {
	case -ECONNREFUSED:
	case -ECONNRESET:
		return RDMA_CM_EVENT_REJECTED;
	case -ETIMEDOUT:
	case -EHOSTUNREACH:
	case -ENETUNREACH:
		return RDMA_CM_EVENT_UNREACHABLE;
	default:
		return RDMA_CM_EVENT_CONNECT_ERROR;
	}
}

void qperr_capture_connect_refused(struct qperr_record *rec, int err)
{
	struct qperr_cm_event event = { .type = event_for(rec, err), .status = err };
	unsigned long flags;
	u64 time;

	if (!qperr_record_lock(rec, flags))
		return;
	time = qperr_record_event(rec, QPERR_EV_CM_CALL, QPERR_CM_CONNECT, err);
	/* A second call on a working connection is refused too, and harms nothing. */
	if (!rec->facts.connection.established)
		fail_to_connect(rec, &event, time);
	qperr_record_unlock(rec, flags);
}

void qperr_capture_reject_sent(struct qperr_record *rec, const struct qperr_reject *reject)
{
	struct qperr_cm_event event = { .type = RDMA_CM_EVENT_REJECTED, .status = reject->status };
	unsigned long flags;
	u64 time;

	if (!qperr_record_lock(rec, flags))
		return;
	time = qperr_record_event(rec, QPERR_EV_CM_CALL, QPERR_CM_REJECT, 0);
	if (!rec->facts.connection.established && !rec->facts.reject.seen) {
		rec->facts.reject = *reject;
		if (rec->facts.connection.role == QPERR_ROLE_UNKNOWN)
			rec->facts.connection.role = QPERR_ROLE_SERVER;
		fail_to_connect(rec, &event, time);
	}
	qperr_record_unlock(rec, flags);
}

/* A close that the device's removal has forced leaves the connection one that was working. */
static void expect_close(struct qperr_record *rec)
{
	if (!qperr_device_is_leaving(rec))
		rec->close_expected = true;
}

void qperr_capture_disconnect(struct qperr_record *rec)
{
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	qperr_record_event(rec, QPERR_EV_CM_CALL, QPERR_CM_DISCONNECT, 0);
	expect_close(rec);
	qperr_record_unlock(rec, flags);
}

void qperr_capture_unit(struct qperr_record *rec, const struct qperr_unit *unit)
{
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	rec->facts.unit = *unit;
	qperr_record_unlock(rec, flags);
}

void qperr_capture_logout(struct qperr_record *rec)
{
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	expect_close(rec);
	qperr_record_unlock(rec, flags);
}

static bool disconnect_is_a_surprise(struct qperr_record *rec)
{
	return rec->ulp && rec->ulp->needs_peer && !rec->facts.teardown.time &&
	       !rec->close_expected && !qperr_device_is_leaving(rec);
}

static void establish(struct qperr_record *rec, u64 time)
{
	u64 last_refusal = READ_ONCE(rec->dev->last_refusal);

	if (last_refusal && time < last_refusal + QPERR_FOLD_WINDOW_NS) {
		qperr_backlog_add(rec, QPERR_TODO_CONNECTED);
		qperr_routine_mended(rec);
	}
	rec->facts.connection.established = time;
	qperr_sweep_connected(rec, time);
	/* An iWARP driver makes that move without a modify call. */
	if (qperr_device_is_iwarp(rec->dev) && !rec->facts.id && !rec->facts.teardown.time)
		rec->facts.state = IB_QPS_RTS;
}

void qperr_capture_cm_event(struct qperr_record *rec, const struct qperr_cm_event *event)
{
	struct qperr_cause cause = { .kind = QPERR_CAUSE_PEER_DISCONNECT };
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	cause.time = qperr_record_event(rec, QPERR_EV_CM, event->type, event->status);
	switch (event->type) {
	case RDMA_CM_EVENT_CONNECT_RESPONSE:
	case RDMA_CM_EVENT_ESTABLISHED:
		establish(rec, cause.time);
		break;
	case RDMA_CM_EVENT_DISCONNECTED:
		if (disconnect_is_a_surprise(rec))
			qperr_record_fail(rec, &cause);
		expect_close(rec);
		break;
	case RDMA_CM_EVENT_DEVICE_REMOVAL:
		rec->facts.notes |= BIT(QPERR_NOTE_DEVICE_REMOVED);
		break;
	default:
		if (qperr_cm_failure(event->type) != QPERR_CAUSE_NONE)
			fail_to_connect(rec, event, cause.time);
	}
	qperr_record_unlock(rec, flags);
}
