// SPDX-License-Identifier: GPL-2.0
/* The table of commands, and the numbered objects that they make and destroy. */
#include "model.h"

static const struct {
	struct xa_limit numbers;
	void (*free)(void *object);
} kinds[OBJECT_KINDS] = {
	[OBJECT_EQ] = { { .min = 1, .max = 0xff }, free_eq },
	[OBJECT_CQ] = { { .min = 0x400, .max = NUMBER_MASK }, free_cq },
	[OBJECT_QP] = { { .min = 0x80, .max = NUMBER_MASK - 1 }, free_qp },
	[OBJECT_SRQ] = { { .min = 0x100, .max = 0xffff }, free_srq },
	[OBJECT_MKEY] = { { .min = 0x10, .max = NUMBER_MASK }, free_mkey },
	[OBJECT_UMEM] = { { .min = 1, .max = NUMBER_MASK }, free_umem },
	[OBJECT_PD] = { { .min = 1, .max = NUMBER_MASK } },
	[OBJECT_UAR] = { { .min = FIRST_UAR, .max = BAR_SIZE / PAGE_SIZE - 1 } },
	[OBJECT_XRCD] = { { .min = 1, .max = NUMBER_MASK } },
	[OBJECT_XRC_SRQ] = { { .min = 0x10000, .max = NUMBER_MASK } },
	[OBJECT_DOMAIN] = { { .min = 1, .max = NUMBER_MASK } },
	[OBJECT_COUNTER_SET] = { { .min = 1, .max = 0xff }, free_counter_set },
	[OBJECT_UCTX] = { { .min = 1, .max = 0xfffe } },
};

u32 command_object(const struct command *cmd)
{
	return MLX5_GET(model_command, cmd->in, object);
}

/* Answers with the new number, or frees the object. GUESS: numbers are not reused at once. */
u8 object_add(struct command *cmd, enum object_kind kind, void *object, u32 *number)
{
	struct adapter *adapter = cmd->adapter;
	u32 id;

	if (xa_alloc_cyclic(&adapter->objects[kind], &id, object, kinds[kind].numbers,
			    &adapter->next_number[kind], GFP_KERNEL) < 0) {
		if (kinds[kind].free)
			kinds[kind].free(object);
		return MLX5_CMD_STAT_LIM_ERR;
	}
	if (number)
		*number = id;
	MLX5_SET(model_command, cmd->out, object, id);
	return MLX5_CMD_STAT_OK;
}

void *object_find(struct adapter *adapter, enum object_kind kind, u32 number)
{
	return xa_load(&adapter->objects[kind], number);
}

static u8 object_destroy(struct adapter *adapter, enum object_kind kind, u32 number)
{
	void *object = xa_erase(&adapter->objects[kind], number);

	if (!object)
		return MLX5_CMD_STAT_BAD_RES_ERR;
	if (kinds[kind].free)
		kinds[kind].free(object);
	return MLX5_CMD_STAT_OK;
}

void objects_init(struct adapter *adapter)
{
	int kind;

	for (kind = 0; kind < OBJECT_KINDS; kind++)
		xa_init_flags(&adapter->objects[kind], XA_FLAGS_ALLOC);
	INIT_LIST_HEAD(&adapter->qps);
	INIT_LIST_HEAD(&adapter->groups);
}

void objects_clear(struct adapter *adapter)
{
	unsigned long number;
	void *object;
	int kind;

	for (kind = 0; kind < OBJECT_KINDS; kind++) {
		xa_for_each(&adapter->objects[kind], number, object)
			object_destroy(adapter, kind, number);
		adapter->next_number[kind] = 0;
	}
}

/* For commands whose answer is all zeros. */
static u8 succeed(struct command *cmd)
{
	return MLX5_CMD_STAT_OK;
}

struct handler {
	const char *name;
	u8 (*run)(struct command *cmd);
	enum {
		BY_FUNCTION,
		ALLOCATES,
		DESTROYS
	} action;
	enum object_kind kind;
};

/* checkpatch: ignore BRACKET_SPACE, since these begin with an index. */
#define RUN(op, function) [MLX5_CMD_OP_##op] = { #op, function }
#define ALLOCATE(op, kind) [MLX5_CMD_OP_##op] = { #op, NULL, ALLOCATES, OBJECT_##kind }
#define DESTROY(op, kind) [MLX5_CMD_OP_##op] = { #op, NULL, DESTROYS, OBJECT_##kind }

static const struct handler handlers[MAX_OPCODE] = {
	RUN(NOP, succeed),
	RUN(ENABLE_HCA, succeed),
	RUN(DISABLE_HCA, succeed),
	RUN(INIT_HCA, succeed),
	RUN(TEARDOWN_HCA, succeed),
	RUN(QUERY_ISSI, query_issi),
	RUN(SET_ISSI, succeed),
	RUN(QUERY_PAGES, succeed),
	RUN(MANAGE_PAGES, succeed),
	RUN(QUERY_HCA_CAP, query_hca_cap),
	RUN(SET_HCA_CAP, succeed),
	RUN(QUERY_ADAPTER, query_adapter),
	RUN(QUERY_SPECIAL_CONTEXTS, succeed),
	RUN(QUERY_LAG, succeed),

	RUN(ACCESS_REG, access_register),
	RUN(QUERY_HCA_VPORT_CONTEXT, query_vport_context),
	RUN(MODIFY_HCA_VPORT_CONTEXT, succeed),
	RUN(QUERY_HCA_VPORT_GID, query_vport_gid),
	RUN(QUERY_HCA_VPORT_PKEY, query_vport_pkey),
	RUN(QUERY_NIC_VPORT_CONTEXT, succeed),
	RUN(QUERY_VPORT_COUNTER, succeed),
	RUN(QUERY_VNIC_ENV, succeed),
	RUN(QUERY_Q_COUNTER, query_q_counter),
	RUN(ATTACH_TO_MCG, attach_to_group),
	RUN(DETACH_FROM_MCG, detach_from_group),

	RUN(CREATE_EQ, create_eq),
	DESTROY(DESTROY_EQ, EQ),
	RUN(CREATE_CQ, create_cq),
	DESTROY(DESTROY_CQ, CQ),
	RUN(CREATE_RMP, create_srq),
	RUN(MODIFY_RMP, succeed),
	DESTROY(DESTROY_RMP, SRQ),
	RUN(CREATE_MKEY, create_mkey),
	DESTROY(DESTROY_MKEY, MKEY),
	RUN(CREATE_UMEM, create_umem),
	DESTROY(DESTROY_UMEM, UMEM),

	RUN(CREATE_QP, create_qp),
	RUN(RST2INIT_QP, modify_qp),
	RUN(INIT2INIT_QP, modify_qp),
	RUN(INIT2RTR_QP, modify_qp),
	RUN(RTR2RTS_QP, modify_qp),
	RUN(RTS2RTS_QP, modify_qp),
	RUN(SQERR2RTS_QP, modify_qp),
	RUN(2ERR_QP, modify_qp),
	RUN(2RST_QP, modify_qp),
	RUN(QUERY_QP, query_qp),
	DESTROY(DESTROY_QP, QP),
	RUN(CREATE_DCT, create_dct),
	RUN(DRAIN_DCT, drain_dct),
	DESTROY(DESTROY_DCT, QP),

	ALLOCATE(ALLOC_PD, PD),
	DESTROY(DEALLOC_PD, PD),
	ALLOCATE(ALLOC_UAR, UAR),
	DESTROY(DEALLOC_UAR, UAR),
	ALLOCATE(ALLOC_XRCD, XRCD),
	DESTROY(DEALLOC_XRCD, XRCD),
	ALLOCATE(CREATE_XRC_SRQ, XRC_SRQ),
	DESTROY(DESTROY_XRC_SRQ, XRC_SRQ),
	ALLOCATE(ALLOC_TRANSPORT_DOMAIN, DOMAIN),
	DESTROY(DEALLOC_TRANSPORT_DOMAIN, DOMAIN),
	RUN(ALLOC_Q_COUNTER, alloc_q_counter),
	DESTROY(DEALLOC_Q_COUNTER, COUNTER_SET),
	ALLOCATE(CREATE_UCTX, UCTX),
	DESTROY(DESTROY_UCTX, UCTX),
};

const char *command_name(u16 opcode)
{
	return opcode < MAX_OPCODE ? handlers[opcode].name : NULL;
}

u8 command_run(struct command *cmd)
{
	struct adapter *adapter = cmd->adapter;
	const struct handler *handler;

	if (cmd->opcode < MAX_OPCODE)
		adapter->opcodes[cmd->opcode].count++;
	if (cmd->opcode == MLX5_CMD_OP_QUERY_QP)
		adapter->syndrome_queries += MLX5_GET(model_command, cmd->in, qpc_ext);
	if (!command_name(cmd->opcode)) {
		pr_notice_ratelimited("command %#x is not modelled\n", cmd->opcode);
		return MLX5_CMD_STAT_BAD_OP_ERR;
	}
	if (adapter->opcodes[cmd->opcode].status)
		return adapter->opcodes[cmd->opcode].status;

	handler = &handlers[cmd->opcode];
	switch (handler->action) {
	case ALLOCATES:
		return object_add(cmd, handler->kind, xa_mk_value(0), NULL);
	case DESTROYS:
		return object_destroy(adapter, handler->kind, command_object(cmd));
	default:
		return handler->run(cmd);
	}
}
