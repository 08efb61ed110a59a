// SPDX-License-Identifier: GPL-2.0
#include <rdma/ib_cache.h>

#include "capture/attributes.h"
#include "capture/interface.h"
#include "capture/query.h"
#include "capture/refused_move.h"
#include "capture/sweep.h"
#include "device/device.h"

static void fill_address(struct qperr_path *path, const struct rdma_ah_attr *ah)
{
	const struct ib_global_route *route = rdma_ah_read_grh(ah);

	path->service_level = rdma_ah_get_sl(ah);
	path->peer_lid = ah->type == RDMA_AH_ATTR_TYPE_IB ? rdma_ah_get_dlid(ah) : 0;
	path->has_peer_gid = rdma_ah_get_ah_flags(ah) & IB_AH_GRH;
	path->peer_gid = route->dgid;
	path->gid_index = route->sgid_index;
	path->traffic_class = route->traffic_class;
}

/* What @mask leaves out may be anything, and is never used. */
void qperr_move_fill(struct qperr_move *move, const struct ib_qp_attr *attr, int mask, int err)
{
	struct qperr_path *path = &move->path;

	move->error = err;
	move->state = attr->qp_state;
	move->port = attr->port_num;
	path->known = mask;
	path->pkey_index = attr->pkey_index;
	path->mtu = attr->path_mtu;
	path->peer_qpn = attr->dest_qp_num;
	path->sq_psn = attr->sq_psn & QPERR_PSN_MASK;
	path->rq_psn = attr->rq_psn & QPERR_PSN_MASK;
	path->timeout = attr->timeout;
	path->retry_cnt = attr->retry_cnt;
	path->rnr_retry = attr->rnr_retry;
	path->min_rnr_timer = attr->min_rnr_timer;
	path->access = attr->qp_access_flags;
	if (mask & IB_QP_AV)
		fill_address(path, &attr->ah_attr);
}

static void copy_address(struct qperr_path *path, const struct qperr_path *from)
{
	path->service_level = from->service_level;
	path->peer_lid = from->peer_lid;
	path->has_peer_gid = from->has_peer_gid;
	path->peer_gid = from->peer_gid;
	path->gid_index = from->gid_index;
	path->traffic_class = from->traffic_class;
	path->has_local_gid = false;
}

static void copy_attributes(struct qperr_facts *facts, const struct qperr_move *move)
{
	const struct qperr_path *from = &move->path;
	struct qperr_path *path = &facts->path;
	u32 mask = from->known;

	path->known |= mask;
	if (mask & IB_QP_PORT)
		facts->port = move->port;
	if (mask & IB_QP_AV)
		copy_address(path, from);
	if (mask & IB_QP_PKEY_INDEX)
		path->pkey_index = from->pkey_index;
	if (mask & IB_QP_PATH_MTU)
		path->mtu = from->mtu;
	if (mask & IB_QP_DEST_QPN)
		path->peer_qpn = from->peer_qpn;
	if (mask & IB_QP_SQ_PSN)
		path->sq_psn = from->sq_psn;
	if (mask & IB_QP_RQ_PSN)
		path->rq_psn = from->rq_psn;
	if (mask & IB_QP_TIMEOUT)
		path->timeout = from->timeout;
	if (mask & IB_QP_RETRY_CNT)
		path->retry_cnt = from->retry_cnt;
	if (mask & IB_QP_RNR_RETRY)
		path->rnr_retry = from->rnr_retry;
	if (mask & IB_QP_MIN_RNR_TIMER)
		path->min_rnr_timer = from->min_rnr_timer;
	if (mask & IB_QP_ACCESS_FLAGS)
		path->access = from->access;
}

void qperr_capture_move(struct qperr_record *rec, const struct qperr_move *move, u64 time)
{
	bool changes_state = move->path.known & IB_QP_STATE;

	lockdep_assert_held(&rec->lock);
	if (changes_state &&
	    (move->error || move->state != rec->facts.state || move->state == IB_QPS_ERR))
		qperr_record_event_at(rec, time, QPERR_EV_MODIFY, move->state, move->error);
	if (move->error && !qperr_refused_move_note(rec, move))
		return;
	copy_attributes(&rec->facts, move);
	if (move->error || !changes_state)
		return;
	rec->facts.state = move->state;
	if (!qperr_is_connecting(move->state, move->path.known))
		return;
	rec->facts.refused = (struct qperr_refused_move){};
	qperr_sweep_connected(rec, time);
}

int qperr_capture_queried_path(struct qperr_record *rec, const struct ib_qp_attr *attr)
{
	int mask = rec->facts.type == IB_QPT_UC ? QPERR_LASTING_UC : QPERR_LASTING_RC;
	struct qperr_move move;

	lockdep_assert_held(&rec->lock);
	mask = qperr_driver_answers(rec->dev->driver, mask) & ~rec->facts.path.known;
	if (mask) {
		qperr_move_fill(&move, attr, mask, 0);
		copy_attributes(&rec->facts, &move);
	}
	return mask;
}

static void read_pkey(struct qperr_record *rec, struct ib_device *ibdev, u8 port)
{
	u16 pkey = 0;

	ib_get_cached_pkey(ibdev, port, READ_ONCE(rec->facts.path.pkey_index), &pkey);
	WRITE_ONCE(rec->facts.path.pkey, pkey);
}

static void read_gid(struct qperr_record *rec, struct ib_device *ibdev, u8 port)
{
	struct qperr_path *path = &rec->facts.path;
	const struct ib_gid_attr *gid = rdma_get_gid_attr(ibdev, port, READ_ONCE(path->gid_index));
	const struct net_device *netdev;
	unsigned long flags;

	if (IS_ERR(gid))
		return;
	rcu_read_lock();
	netdev = rcu_dereference(gid->ndev);
	if (qperr_record_lock(rec, flags)) {
		path->local_gid = gid->gid;
		path->gid_type = gid->gid_type;
		path->has_local_gid = true;
		path->has_netdev = !!netdev;
		qperr_interface_copy(&rec->facts.interface, netdev);
		qperr_record_unlock(rec, flags);
	}
	rcu_read_unlock();
	rdma_put_gid_attr(gid);
}

void qperr_capture_local_end(struct qperr_record *rec, struct ib_device *ibdev, int mask)
{
	u8 port = READ_ONCE(rec->facts.port);

	might_sleep();
	if (!(mask & (IB_QP_PKEY_INDEX | IB_QP_AV)) || !rdma_is_port_valid(ibdev, port))
		return;
	WRITE_ONCE(rec->facts.path.local_lid, qperr_lid_of(&rec->dev->lids, port));
	if (mask & IB_QP_PKEY_INDEX)
		read_pkey(rec, ibdev, port);
	if (mask & IB_QP_AV && READ_ONCE(rec->facts.path.has_peer_gid))
		read_gid(rec, ibdev, port);
}
