// SPDX-License-Identifier: GPL-2.0
/* The one InfiniBand port, as a subnet manager would have left it. */
#include "model.h"

#include <rdma/ib_mad.h>

#define FIRST_GUID 0x0200000000000001ULL /* locally administered */
#define LINK_LOCAL_PREFIX 0xfe80000000000000ULL
#define WIDTH_4X BIT(2)
#define VL_0_TO_3 4
#define EVERY_ENTRY 0xffff

u64 port_guid(const struct adapter *adapter)
{
	return FIRST_GUID + adapter->index;
}

void port_gid(const struct adapter *adapter, union ib_gid *gid)
{
	gid->global.subnet_prefix = cpu_to_be64(LINK_LOCAL_PREFIX);
	gid->global.interface_id = cpu_to_be64(port_guid(adapter));
}

void port_set_down(struct adapter *adapter, bool down)
{
	struct mlx5_eqe eqe = {
		.type = MLX5_EVENT_TYPE_PORT_CHANGE,
		.sub_type = down ? MLX5_PORT_CHANGE_SUBTYPE_DOWN : MLX5_PORT_CHANGE_SUBTYPE_ACTIVE,
		.data.port.port = 1 << 4,
	};

	if (adapter->port_down == down)
		return;
	adapter->port_down = down;
	adapter->times_down += down;
	event_post(adapter, &eqe);
}

u8 query_vport_context(struct command *cmd)
{
	void *port = MLX5_ADDR_OF(query_hca_vport_context_out, cmd->out, hca_vport_context);
	struct adapter *adapter = cmd->adapter;
	u8 state = adapter->port_down ? IB_PORT_DOWN : IB_PORT_ACTIVE;

	MLX5_SET(hca_vport_context, port, has_smi, 1);
	MLX5_SET(hca_vport_context, port, port_state, state);
	MLX5_SET(hca_vport_context, port, vport_state, state);
	MLX5_SET(hca_vport_context, port, port_physical_state,
		 adapter->port_down ? IB_PORT_PHYS_STATE_POLLING : IB_PORT_PHYS_STATE_LINK_UP);
	MLX5_SET64(hca_vport_context, port, system_image_guid, port_guid(adapter));
	MLX5_SET64(hca_vport_context, port, node_guid, port_guid(adapter));
	MLX5_SET64(hca_vport_context, port, port_guid, port_guid(adapter));
	MLX5_SET(hca_vport_context, port, cap_mask1, IB_PORT_CM_SUP | IB_PORT_EXTENDED_SPEEDS_SUP);
	MLX5_SET(hca_vport_context, port, cap_mask1_field_select, ~0);
	MLX5_SET(hca_vport_context, port, lid, adapter->lid);
	MLX5_SET(hca_vport_context, port, sm_lid, SM_LID);
	MLX5_SET(hca_vport_context, port, subnet_timeout, 18);
	return MLX5_CMD_STAT_OK;
}

u8 query_vport_gid(struct command *cmd)
{
	u16 index = MLX5_GET(query_hca_vport_gid_in, cmd->in, gid_index);
	union ib_gid *gid = cmd->out + MLX5_ST_SZ_BYTES(query_hca_vport_gid_out);

	MLX5_SET(query_hca_vport_gid_out, cmd->out, gids_num, 1);
	port_gid(cmd->adapter, gid);
	if (index && index != EVERY_ENTRY)
		gid->global.interface_id = 0;
	return MLX5_CMD_STAT_OK;
}

u8 query_vport_pkey(struct command *cmd)
{
	u16 index = MLX5_GET(query_hca_vport_pkey_in, cmd->in, pkey_index);

	if (!index || index == EVERY_ENTRY)
		MLX5_SET(pkey, MLX5_ADDR_OF(query_hca_vport_pkey_out, cmd->out, pkey), pkey,
			 DEFAULT_PKEY);
	return MLX5_CMD_STAT_OK;
}

/* Writes are forgotten, and a register that is not listed reads as zeros. */
u8 access_register(struct command *cmd)
{
	void *in = MLX5_ADDR_OF(access_register_in, cmd->in, register_data);
	void *out = MLX5_ADDR_OF(access_register_out, cmd->out, register_data);

	switch (MLX5_GET(access_register_in, cmd->in, register_id)) {
	case MLX5_REG_PTYS:
		MLX5_SET(ptys_reg, out, ib_link_width_oper, WIDTH_4X);
		MLX5_SET(ptys_reg, out, ib_proto_oper, IB_SPEED_EDR);
		break;
	case MLX5_REG_PMTU:
		MLX5_SET(pmtu_reg, out, max_mtu, 4096);
		MLX5_SET(pmtu_reg, out, oper_mtu, 4096);
		break;
	case MLX5_REG_PVLC:
		MLX5_SET(pvlc_reg, out, vl_hw_cap, VL_0_TO_3);
		break;
	case MLX5_REG_NODE_DESC:
		snprintf(out, IB_DEVICE_NODE_DESC_MAX, "adapter model %u", cmd->adapter->index);
		break;
	case MLX5_REG_PPCNT:
		if (MLX5_GET(ppcnt_reg, in, grp) == MLX5_INFINIBAND_PORT_COUNTERS_GROUP)
			MLX5_SET(ppcnt_reg, out,
				 counter_set.ib_port_cntrs_grp_data_layout.link_downed_counter,
				 cmd->adapter->times_down);
		break;
	}
	return MLX5_CMD_STAT_OK;
}
