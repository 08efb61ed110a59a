// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/params.h"
#include "capture/interface.h"
#include "capture/stall.h"
#include "compat/rxe.h"
#include "compat/tcp.h"
#include "device/device.h"
#include "record/backlog.h"

#define PSN_SIGN_BIT 23

static void read_ring(const struct qperr_rxe_ring *ring, struct rdma_qperr_progress *progress)
{
	progress->finished = READ_ONCE(ring->consumer);
	progress->waiting = (READ_ONCE(ring->producer) - progress->finished) &
			    READ_ONCE(ring->index_mask);
	progress->valid = true;
}

/* Its entries are bytes. */
static void read_socket(struct qperr_record *rec, struct rdma_qperr_progress *progress)
{
	struct qperr_interface interface;
	struct qperr_address local, peer;
	struct sock *socket = NULL;
	struct net *net;

	raw_spin_lock_irq(&rec->lock);
	interface = rec->facts.interface;
	local = rec->facts.connection.local;
	peer = rec->facts.connection.peer;
	raw_spin_unlock_irq(&rec->lock);

	rcu_read_lock();
	net = qperr_interface_net(&interface);
	if (net)
		socket = qperr_tcp_find(net, interface.index, peer.family, local.bytes, local.port,
					peer.bytes, peer.port);
	rcu_read_unlock();
	/* With no socket a stall is over, but nothing is known of what was acknowledged. */
	progress->valid = !READ_ONCE(rec->facts.teardown.time);
	if (!socket)
		return;
	if (READ_ONCE(socket->sk_state) == TCP_ESTABLISHED) {
		progress->valid = true;
		progress->finished = READ_ONCE(tcp_sk(socket)->snd_una);
		progress->waiting = READ_ONCE(tcp_sk(socket)->write_seq) - progress->finished;
	}
	sock_gen_put(socket);
}

void qperr_stall_read_software(struct qperr_record *rec, struct rdma_qperr_progress *progress)
{
	*progress = (struct rdma_qperr_progress){};
	if (rec->dev->driver->watch == QPERR_WATCH_SOCKET)
		read_socket(rec, progress);
	else if (rec->send_ring)
		read_ring(rec->send_ring, progress);
}

/*
 * What an adapter's queue counters mean is a guess, so they are believed only as
 * far as the PSNs, or its other QPs, bear them out. A wrong guess misses a stall.
 */
static bool has_work(struct qperr_record *rec, const struct rdma_qperr_progress *progress)
{
	const struct qperr_path *path = &rec->facts.path;
	u32 first_unacked = (progress->acked_psn + 1) & QPERR_PSN_MASK;

	if (rec->dev->driver->software)
		return progress->waiting;
	if (!progress->waiting)
		return false;
	/* A counter that stays at 0 while packets are acknowledged counts nothing. */
	if (!progress->finished && !(path->known & IB_QP_SQ_PSN && first_unacked == path->sq_psn))
		return false;
	if (progress->sent_psn != first_unacked)
		return true;
	/* A receiver with no buffer winds the PSN back. Counters off by one never agree. */
	return progress->waiting > 1 || READ_ONCE(rec->dev->stall.seen_idle);
}

static bool has_moved(const struct qperr_record *rec, const struct rdma_qperr_progress *progress)
{
	return progress->finished != rec->stall.finished ||
	       progress->acked_psn != rec->stall.acked_psn ||
	       sign_extend32(progress->sent_psn - rec->stall.highest_psn, PSN_SIGN_BIT) > 0;
}

static void begin_stall(struct qperr_record *rec)
{
	rec->facts.stall.began = rec->stall.since;
	rec->facts.stall.ended = 0;
	rec->facts.wall_offset = qperr_wall_offset();
	qperr_record_event_at(rec, rec->stall.since, QPERR_EV_STALL, false, 0);
	qperr_count(rec->dev, QPERR_COUNT_STALLED);
	qperr_backlog_add(rec, QPERR_TODO_STALLED);
}

void qperr_stall_observe(struct qperr_record *rec, const struct rdma_qperr_progress *progress,
			 u64 time)
{
	const struct qperr_stall *stall = &rec->facts.stall;
	bool busy;

	lockdep_assert_held(&rec->lock);
	if (!progress->valid || rec->facts.id || rec->facts.teardown.time)
		return;
	if (!progress->waiting)
		WRITE_ONCE(rec->dev->stall.seen_idle, true);
	busy = has_work(rec, progress);
	if (!busy || !rec->stall.since || has_moved(rec, progress)) {
		qperr_record_end_stall(rec, time);
		WRITE_ONCE(rec->stall.since, busy ? qperr_now() : 0);
		rec->stall.finished = progress->finished;
		rec->stall.acked_psn = progress->acked_psn;
		rec->stall.highest_psn = progress->sent_psn;
	} else if (time >= rec->stall.since + (u64)qperr_param(stall_after) * NSEC_PER_SEC &&
		   (!stall->id || stall->ended)) {
		begin_stall(rec);
	}
}
