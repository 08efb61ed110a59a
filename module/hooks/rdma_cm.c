// SPDX-License-Identifier: GPL-2.0
/* The RDMA connection manager: its tracepoints, and the calls that have none. */
#include <linux/netdevice.h>
#include <rdma/rdma_cm.h>

#include "capture/connection.h"
#include "capture/owner.h"
#include "compat/compat.h"
#include "device/device.h"
#include "hooks/tables.h"
#include "record/cm_ids.h"
#include "record/live.h"

/* Private to rdma_cm. It begins with its struct rdma_cm_id. */
struct rdma_id_private;

static const struct rdma_cm_id *public_id(const struct rdma_id_private *id_priv)
{
	return (const void *)id_priv;
}

/* Under rcu_read_lock(). */
static struct qperr_record *record_of(const struct rdma_cm_id *id)
{
	struct qperr_record *rec = qperr_cm_id_find(id);

	if (rec || !id->qp)
		return rec;
	/* id->qp can dangle, but not onto a QP that is older than we are. */
	rec = qperr_live_by_qp(id->qp);
	if (!rec || READ_ONCE(rec->cm.id) ||
	    !(READ_ONCE(rec->facts.notes) & BIT(QPERR_NOTE_ADOPTED)))
		return NULL;
	qperr_cm_id_bind(id, rec);
	qperr_capture_addresses(rec, &id->route.addr);
	return rec;
}

static bool is_user_id(const struct rdma_cm_id *id, struct qperr_owner *module)
{
	qperr_owner_from_function(module, id->event_handler);
	return !strcmp(module->name, "rdma_ucm");
}

/* An id has no device until its address resolves, but by then it may have a netdev. */
static struct qperr_device *device_of(const struct rdma_cm_id *id)
{
	const struct rdma_dev_addr *link = &id->route.addr.dev_addr;
	struct ib_device *ibdev = NULL;
	struct net_device *netdev;
	struct qperr_device *dev;

	if (id->device)
		return qperr_device_find(id->device);
	netdev = link->net ? dev_get_by_index_rcu(link->net, link->bound_dev_if) : NULL;
	if (netdev)
		ibdev = ib_device_get_by_netdev(netdev, RDMA_DRIVER_UNKNOWN);
	if (!ibdev)
		return NULL;
	dev = qperr_device_find(ibdev);
	ib_device_put(ibdev);
	return dev;
}

/* Under rcu_read_lock(). @caller is the process, if this runs in it. */
static void log_without_qp(const struct rdma_cm_id *id, struct qperr_device_event *entry,
			   struct task_struct *caller)
{
	struct qperr_device *dev = device_of(id);
	struct qperr_handshake handshake;

	qperr_handshake_take(id, &handshake);
	if (is_user_id(id, &entry->who)) {
		entry->who = handshake.owner;
		entry->who.user = true;
		if (caller)
			qperr_owner_from_task(&entry->who, caller);
	}
	qperr_address_from_socket(&entry->local, &id->route.addr.src_addr);
	qperr_address_from_socket(&entry->peer, &id->route.addr.dst_addr);
	if (!qperr_is_probe(&entry->who, &entry->peer))
		qperr_device_events_add(dev, entry);
	qperr_device_put(dev);
}

static void log_event(const struct rdma_cm_id *id, const struct qperr_cm_event *event)
{
	struct qperr_device_event entry = {
		.kind = QPERR_DEV_EV_CM_EVENT,
		.code = event->type,
		.status = event->status,
	};

	if (event->type == RDMA_CM_EVENT_REJECTED)
		qperr_reject_fill(&entry.reject, event->status, event->data, event->length, false);
	log_without_qp(id, &entry, NULL);
}

static void on_event(void *unused, const struct rdma_id_private *id_priv,
		     const struct rdma_cm_event *cm_event)
{
	const struct rdma_cm_id *id = public_id(id_priv);
	struct qperr_cm_event event = {
		.type = cm_event->event,
		.status = cm_event->status,
		.data = cm_event->param.conn.private_data,
		.length = cm_event->param.conn.private_data_len,
	};
	struct qperr_record *rec;

	if (event.type == RDMA_CM_EVENT_CONNECT_REQUEST) {
		/* A wildcard listener, which has no device, is shown the same request again. */
		if (id->device)
			qperr_handshake_save_request(id, event.data, event.length);
		return;
	}
	rcu_read_lock();
	rec = record_of(id);
	/* One datagram QP talks to many peers, and does not fail with any of them. */
	if (rec && id->qp_type != IB_QPT_UD)
		qperr_capture_cm_event(rec, &event);
	else if (qperr_cm_failure(event.type) != QPERR_CAUSE_NONE)
		log_event(id, &event);
	rcu_read_unlock();
}

static void on_qp_create(void *unused, const struct rdma_id_private *id_priv,
			 const struct ib_pd *pd, const struct ib_qp_init_attr *init, int err)
{
	const struct rdma_cm_id *id = public_id(id_priv);
	struct qperr_record *rec;

	if (err)
		return;
	rcu_read_lock();
	rec = qperr_live_by_qp(id->qp);
	qperr_cm_id_bind(id, rec);
	if (rec)
		qperr_capture_addresses(rec, &id->route.addr);
	rcu_read_unlock();
}

static void on_id_destroy(void *unused, const struct rdma_id_private *id_priv)
{
	struct qperr_handshake handshake;

	qperr_cm_id_unbind(id_priv);
	qperr_handshake_take(id_priv, &handshake);
}

/* Under rcu_read_lock(). A process's QP, or a ULP's bare one, is named only by its number. */
static struct qperr_record *bind_call(const struct rdma_cm_id *id,
				      const struct rdma_conn_param *param)
{
	struct qperr_record *rec = record_of(id);

	if (!rec && !id->qp && param) {
		rec = qperr_cm_id_named_qp(id->device, param->qp_num,
					   !(current->flags & PF_KTHREAD));
		qperr_cm_id_bind(id, rec);
	}
	if (rec)
		qperr_capture_addresses(rec, &id->route.addr);
	return rec;
}

static void handshake_call(struct pt_regs *regs, enum qperr_role role)
{
	const struct rdma_cm_id *id = (void *)qperr_argument(regs, 0);
	const struct rdma_conn_param *param = (void *)qperr_argument(regs, 1);
	struct qperr_handshake request;
	struct qperr_record *rec;

	if (id->qp_type == IB_QPT_UD)
		return;
	rcu_read_lock();
	rec = bind_call(id, param);
	if (rec) {
		qperr_handshake_take(id, &request);
		if (role == QPERR_ROLE_SERVER)
			qperr_capture_handshake(rec, role, request.data, request.length);
		else
			qperr_capture_handshake(rec, role, param->private_data,
						param->private_data_len);
	}
	rcu_read_unlock();
}

static int on_connect(struct kprobe *probe, struct pt_regs *regs)
{
	handshake_call(regs, QPERR_ROLE_CLIENT);
	return 0;
}

static int on_accept(struct kprobe *probe, struct pt_regs *regs)
{
	handshake_call(regs, QPERR_ROLE_SERVER);
	return 0;
}

static int on_connect_return(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	int err = regs_return_value(regs);
	struct qperr_record *rec;
	const void *id;

	if (!err)
		return 0;
	memcpy(&id, instance->data, sizeof(id));
	rcu_read_lock();
	rec = qperr_cm_id_find(id);
	if (rec)
		qperr_capture_connect_refused(rec, err);
	rcu_read_unlock();
	return 0;
}

static int on_reject(struct kprobe *probe, struct pt_regs *regs)
{
	const struct rdma_cm_id *id = (void *)qperr_argument(regs, 0);
	struct qperr_device_event entry = { .kind = QPERR_DEV_EV_REJECT_SENT };
	struct qperr_record *rec;

	/* A process can make this call on an id with nothing to reject. */
	if (!id->device || !id->route.addr.dst_addr.ss_family)
		return 0;
	/* iWARP carries no reason, and its peer sees a refusal. */
	entry.status = id->device->node_type == RDMA_NODE_RNIC ? -ECONNREFUSED :
								 (u8)qperr_argument(regs, 3);
	qperr_reject_fill(&entry.reject, entry.status, (void *)qperr_argument(regs, 1),
			  (u8)qperr_argument(regs, 2), true);
	rcu_read_lock();
	rec = record_of(id);
	if (rec)
		qperr_capture_reject_sent(rec, &entry.reject);
	else
		log_without_qp(id, &entry, current);
	rcu_read_unlock();
	return 0;
}

static int on_disconnect(struct kprobe *probe, struct pt_regs *regs)
{
	struct qperr_record *rec;

	rcu_read_lock();
	rec = record_of((void *)qperr_argument(regs, 0));
	if (rec)
		qperr_capture_disconnect(rec);
	rcu_read_unlock();
	return 0;
}

/* The answer comes on a workqueue, where the process is no longer known. */
static int on_resolve_addr(struct kprobe *probe, struct pt_regs *regs)
{
	struct qperr_handshake handshake = {};

	if (current->flags & PF_KTHREAD)
		return 0;
	qperr_owner_from_task(&handshake.owner, current);
	qperr_handshake_save((void *)qperr_argument(regs, 0), &handshake);
	return 0;
}

#define IN_RDMA_CM .module = "rdma_cm", .built_in = IS_BUILTIN(CONFIG_INFINIBAND)

struct qperr_hook qperr_rdma_cm_hooks[] = {
	{ "cm_event_handler", IN_RDMA_CM, .on_trace = on_event },
	{ "cm_qp_create", IN_RDMA_CM, .on_trace = on_qp_create },
	{ "cm_id_destroy", IN_RDMA_CM, .on_trace = on_id_destroy },
	{ "rdma_resolve_addr", IN_RDMA_CM, .on_entry = on_resolve_addr },
	{ "rdma_connect_locked", IN_RDMA_CM, .on_entry = on_connect },
	{ "rdma_connect_locked", IN_RDMA_CM, .on_return = on_connect_return },
	{ "rdma_accept", IN_RDMA_CM, .on_entry = on_accept },
	{ "rdma_reject", IN_RDMA_CM, .on_entry = on_reject },
	{ "rdma_disconnect", IN_RDMA_CM, .on_entry = on_disconnect },
	{}
};
