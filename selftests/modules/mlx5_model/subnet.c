// SPDX-License-Identifier: GPL-2.0
/* The subnet: routing by LID, multicast, and as much of an administrator as IPoIB and CMs need. */
#include "model.h"

#include <rdma/ib_mad.h>
#include <rdma/ib_sa.h>

#define AV_HAS_GRH BIT(30)
#define MULTICAST_LID 0xc000
#define IPOIB_QKEY 0xb1b
#define EXACTLY (IB_SA_EQ << 6)
#define PACKET_LIFE 15 /* rdma_cm's QPs then give up after 7.5 s */
#define SA_NO_RECORDS 0x0300

struct member {
	struct list_head node;
	struct qp *qp;
	union ib_gid group;
};

struct path_record {
	__be64 service;
	union ib_gid dgid, sgid;
	__be16 dlid, slid;
	__be32 flow_and_hops;
	u8 traffic_class, reversible;
	__be16 pkey, service_level;
	u8 mtu, rate, packet_life;
} __packed;

struct member_record {
	union ib_gid group, port;
	__be32 qkey;
	__be16 mlid;
	u8 mtu, traffic_class;
	__be16 pkey;
	u8 rate, packet_life;
} __packed;

/* Even traffic to the adapter itself counts as crossing its link, so that one adapter will do. */
static bool is_reachable(const struct adapter *adapter)
{
	return adapter && !adapter->cut && !adapter->port_down;
}

static struct qp *find_qp(u16 lid, u32 number)
{
	struct adapter *adapter = lid && lid <= MAX_ADAPTERS ? adapters[lid - 1] : NULL;
	struct qp *qp;

	if (!is_reachable(adapter))
		return NULL;
	qp = number == 1 ? adapter->gsi : object_find(adapter, OBJECT_QP, number);
	return qp && !qp->cut ? qp : NULL;
}

struct qp *subnet_find_peer(struct qp *from, u16 lid, u32 number)
{
	if (!is_reachable(from->adapter) || from->cut)
		return NULL;
	return find_qp(lid, number);
}

static u16 lid_of(const void *gid)
{
	union ib_gid own;
	int i;

	for (i = 0; i < MAX_ADAPTERS && adapters[i]; i++) {
		port_gid(adapters[i], &own);
		if (!memcmp(gid, &own, sizeof(own)) && !adapters[i]->port_down)
			return adapters[i]->lid;
	}
	return 0;
}

static u16 answer_path(struct path_record *path)
{
	path->dlid = cpu_to_be16(lid_of(&path->dgid));
	path->slid = cpu_to_be16(lid_of(&path->sgid));
	path->reversible = BIT(7);
	path->pkey = cpu_to_be16(DEFAULT_PKEY);
	path->mtu = EXACTLY | IB_MTU_4096;
	path->rate = EXACTLY | IB_RATE_100_GBPS;
	path->packet_life = EXACTLY | PACKET_LIFE;
	return path->dlid && path->slid ? 0 : SA_NO_RECORDS;
}

/* Every group exists, and all share one LID: delivery goes by GID. */
static u16 answer_join(struct member_record *member)
{
	member->qkey = member->qkey ?: cpu_to_be32(IPOIB_QKEY);
	member->mlid = cpu_to_be16(MULTICAST_LID);
	member->pkey = cpu_to_be16(DEFAULT_PKEY);
	member->mtu = EXACTLY | IB_MTU_2048;
	member->rate = EXACTLY | IB_RATE_100_GBPS;
	member->packet_life = EXACTLY | PACKET_LIFE;
	return 0;
}

static void administer(struct qp *from, struct message *message)
{
	struct ib_sa_mad *mad = message->data;
	struct qp *to = find_qp(from->adapter->lid, message->source_qpn);
	u16 status = 0;

	if (!to || message->length != sizeof(*mad) ||
	    mad->mad_hdr.mgmt_class != IB_MGMT_CLASS_SUBN_ADM)
		return;
	switch (be16_to_cpu(mad->mad_hdr.attr_id)) {
	case IB_SA_ATTR_CLASS_PORTINFO:
		break;
	case IB_SA_ATTR_PATH_REC:
		status = answer_path((void *)mad->data);
		break;
	case IB_SA_ATTR_MC_MEMBER_REC:
		status = answer_join((void *)mad->data);
		break;
	default:
		status = IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB;
	}
	if (mad->mad_hdr.method == IB_MGMT_METHOD_SET)
		mad->mad_hdr.method = IB_MGMT_METHOD_GET;
	mad->mad_hdr.method |= IB_MGMT_METHOD_RESP;
	mad->mad_hdr.status = cpu_to_be16(status);
	message->source_lid = SM_LID;
	message->source_qpn = 1;
	message->grh = NULL;
	responder_receive_datagram(to, message);
}

static void multicast(struct qp *from, const struct message *message)
{
	struct member *member;
	int i;

	for (i = 0; i < MAX_ADAPTERS; i++) {
		if (!is_reachable(adapters[i]))
			continue;
		list_for_each_entry(member, &adapters[i]->groups, node)
			if (!memcmp(&member->group, &message->grh->dgid, sizeof(member->group)) &&
			    !(member->qp == from && QPC(from, block_lb_mc)))
				responder_receive_datagram(member->qp, message);
	}
}

void subnet_send_datagram(struct qp *from, const struct mlx5_av *av, struct message *message)
{
	struct ib_grh grh = { .version_tclass_flow = cpu_to_be32(6 << 28), .next_hdr = 0x1b };
	u16 lid = be16_to_cpu(av->rlid);
	struct qp *to;

	if (!is_reachable(from->adapter) || from->cut || from->type == MLX5_QP_ST_QP0)
		return;
	if (be32_to_cpu(av->grh_gid_fl) & AV_HAS_GRH) {
		port_gid(from->adapter, &grh.sgid);
		memcpy(&grh.dgid, av->rgid, sizeof(grh.dgid));
		message->grh = &grh;
	}
	if (lid == SM_LID) {
		administer(from, message);
	} else if (lid >= MULTICAST_LID && message->grh) {
		multicast(from, message);
	} else {
		to = find_qp(lid, be32_to_cpu(av->dqp_dct) & NUMBER_MASK);
		if (to)
			responder_receive_datagram(to, message);
	}
	message->grh = NULL;
}

u8 attach_to_group(struct command *cmd)
{
	struct qp *qp = object_find(cmd->adapter, OBJECT_QP, command_object(cmd));
	struct member *member;

	if (!qp)
		return MLX5_CMD_STAT_BAD_RES_ERR;
	detach_from_group(cmd);
	member = kzalloc(sizeof(*member), GFP_KERNEL);
	if (!member)
		return MLX5_CMD_STAT_NO_RES_ERR;
	member->qp = qp;
	memcpy(&member->group, MLX5_ADDR_OF(attach_to_mcg_in, cmd->in, multicast_gid),
	       sizeof(member->group));
	list_add(&member->node, &cmd->adapter->groups);
	return MLX5_CMD_STAT_OK;
}

/* With no group, from all of them. */
static void leave(struct qp *qp, const void *group)
{
	struct member *member, *next;

	list_for_each_entry_safe(member, next, &qp->adapter->groups, node) {
		if (member->qp != qp ||
		    (group && memcmp(&member->group, group, sizeof(member->group))))
			continue;
		list_del(&member->node);
		kfree(member);
	}
}

u8 detach_from_group(struct command *cmd)
{
	struct qp *qp = object_find(cmd->adapter, OBJECT_QP, command_object(cmd));

	if (!qp)
		return MLX5_CMD_STAT_BAD_RES_ERR;
	leave(qp, MLX5_ADDR_OF(detach_from_mcg_in, cmd->in, multicast_gid));
	return MLX5_CMD_STAT_OK;
}

void subnet_forget_qp(struct qp *qp)
{
	leave(qp, NULL);
	if (qp->adapter->gsi == qp)
		qp->adapter->gsi = NULL;
}
