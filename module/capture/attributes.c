// SPDX-License-Identifier: GPL-2.0
#include <rdma/ib_cache.h>

#include "capture/attributes.h"
#include "capture/interface.h"
#include "device/device.h"

/* What we look up before taking the record's lock. */
struct local_end {
	union ib_gid gid;
	struct qperr_interface interface;
	u16 pkey;
	u8 gid_type;
	bool has_gid;
};

static void read_gid(const struct ib_gid_attr *gid, struct local_end *local)
{
	local->gid = gid->gid;
	local->gid_type = gid->gid_type;
	local->has_gid = true;
	rcu_read_lock();
	qperr_interface_copy(&local->interface, rcu_dereference(gid->ndev));
	rcu_read_unlock();
}

static void read_local_end(struct ib_device *ibdev, u8 port, const struct ib_qp_attr *attr,
			   int mask, struct local_end *local)
{
	const struct ib_global_route *route = rdma_ah_read_grh(&attr->ah_attr);
	const struct ib_gid_attr *gid;

	if (!rdma_is_port_valid(ibdev, port))
		return;
	if (mask & IB_QP_PKEY_INDEX)
		ib_get_cached_pkey(ibdev, port, attr->pkey_index, &local->pkey);
	if (!(mask & IB_QP_AV) || !(rdma_ah_get_ah_flags(&attr->ah_attr) & IB_AH_GRH))
		return;
	gid = rdma_get_gid_attr(ibdev, port, route->sgid_index);
	if (!IS_ERR(gid)) {
		read_gid(gid, local);
		rdma_put_gid_attr(gid);
	}
}

static void copy_address(struct qperr_path *path, const struct rdma_ah_attr *ah,
			 const struct local_end *local)
{
	const struct ib_global_route *route = rdma_ah_read_grh(ah);

	path->service_level = rdma_ah_get_sl(ah);
	path->peer_lid = ah->type == RDMA_AH_ATTR_TYPE_IB ? rdma_ah_get_dlid(ah) : 0;
	path->has_peer_gid = rdma_ah_get_ah_flags(ah) & IB_AH_GRH;
	path->peer_gid = route->dgid;
	path->gid_index = route->sgid_index;
	path->traffic_class = route->traffic_class;
	path->has_local_gid = local->has_gid;
	path->local_gid = local->gid;
	path->gid_type = local->gid_type;
	path->has_netdev = local->interface.index;
}

static void copy_attributes(struct qperr_facts *facts, const struct ib_qp_attr *attr, int mask,
			    const struct local_end *local)
{
	struct qperr_path *path = &facts->path;

	path->known |= mask;
	if (mask & IB_QP_PORT)
		facts->port = attr->port_num;
	if (mask & IB_QP_AV)
		copy_address(path, &attr->ah_attr, local);
	if (local->interface.index)
		facts->interface = local->interface;
	if (mask & IB_QP_PKEY_INDEX) {
		path->pkey_index = attr->pkey_index;
		path->pkey = local->pkey;
	}
	if (mask & IB_QP_PATH_MTU)
		path->mtu = attr->path_mtu;
	if (mask & IB_QP_DEST_QPN)
		path->peer_qpn = attr->dest_qp_num;
	if (mask & IB_QP_SQ_PSN)
		path->sq_psn = attr->sq_psn & QPERR_PSN_MASK;
	if (mask & IB_QP_RQ_PSN)
		path->rq_psn = attr->rq_psn & QPERR_PSN_MASK;
	if (mask & IB_QP_TIMEOUT)
		path->timeout = attr->timeout;
	if (mask & IB_QP_RETRY_CNT)
		path->retry_cnt = attr->retry_cnt;
	if (mask & IB_QP_RNR_RETRY)
		path->rnr_retry = attr->rnr_retry;
	if (mask & IB_QP_MIN_RNR_TIMER)
		path->min_rnr_timer = attr->min_rnr_timer;
}

static u8 port_of(struct qperr_record *rec, const struct ib_qp_attr *attr, int mask)
{
	return mask & IB_QP_PORT ? attr->port_num : READ_ONCE(rec->facts.port);
}

/* @time is when the call began: a soft driver flushes before it returns. */
void qperr_capture_modified(struct qperr_record *rec, struct ib_qp *qp,
			    const struct ib_qp_attr *attr, int mask, u64 time, int err)
{
	struct local_end local = {};
	unsigned long flags;

	might_sleep();
	/* TCP finds an iWARP QP's path, so the rest of what it is given means nothing. */
	if (qperr_device_is_iwarp(rec->dev))
		mask &= IB_QP_STATE | IB_QP_PORT;
	if (!err)
		read_local_end(qp->device, port_of(rec, attr, mask), attr, mask, &local);

	if (!qperr_record_lock(rec, flags))
		return;
	if (mask & IB_QP_STATE &&
	    (err || attr->qp_state != rec->facts.state || attr->qp_state == IB_QPS_ERR))
		qperr_record_event_at(rec, time, QPERR_EV_MODIFY, attr->qp_state, err);
	if (!err) {
		copy_attributes(&rec->facts, attr, mask, &local);
		if (mask & IB_QP_STATE) {
			rec->facts.state = attr->qp_state;
			rec->connected |= attr->qp_state == IB_QPS_RTR ||
					  attr->qp_state == IB_QPS_RTS;
		}
	}
	qperr_record_unlock(rec, flags);
}

static int lasting_attributes(const struct qperr_record *rec, const struct ib_qp_attr *attr)
{
	if (qperr_device_is_iwarp(rec->dev) || !attr->dest_qp_num || rec->facts.type == IB_QPT_UD)
		return 0;
	return rec->facts.type == IB_QPT_RC ? QPERR_LASTING_RC : QPERR_LASTING_UC;
}

void qperr_capture_last_sample(struct qperr_record *rec, struct ib_device *ibdev,
			       const struct qperr_sample *sample)
{
	const struct ib_qp_attr *attr = &sample->attr;
	int mask = lasting_attributes(rec, attr) & ~READ_ONCE(rec->facts.path.known);
	struct qperr_facts *facts = &rec->facts;
	struct local_end local = {};
	unsigned long flags;

	might_sleep();
	read_local_end(ibdev, port_of(rec, attr, mask), attr, mask, &local);
	if (!qperr_record_lock(rec, flags))
		return;
	copy_attributes(facts, attr, mask, &local);
	facts->teardown.queried_state = attr->qp_state;
	facts->teardown.has_psns = lasting_attributes(rec, attr);
	facts->teardown.sq_psn = attr->sq_psn & QPERR_PSN_MASK;
	facts->teardown.rq_psn = attr->rq_psn & QPERR_PSN_MASK;
	facts->depths.send = facts->depths.send ?: attr->cap.max_send_wr;
	if (!rec->keys.srq)
		facts->depths.recv = facts->depths.recv ?: attr->cap.max_recv_wr;
	qperr_record_unlock(rec, flags);
}
