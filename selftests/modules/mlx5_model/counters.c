// SPDX-License-Identifier: GPL-2.0
/* Counter sets. Each is kept as the answer to QUERY_Q_COUNTER. */
#include "model.h"

#define SET_SIZE MLX5_ST_SZ_BYTES(query_q_counter_out)

void free_counter_set(void *object)
{
	kfree(object);
}

u8 alloc_q_counter(struct command *cmd)
{
	void *set = kzalloc(SET_SIZE, GFP_KERNEL);

	return set ? object_add(cmd, OBJECT_COUNTER_SET, set, NULL) : MLX5_CMD_STAT_NO_RES_ERR;
}

u8 query_q_counter(struct command *cmd)
{
	u32 number = MLX5_GET(query_q_counter_in, cmd->in, counter_set_id);
	void *set = object_find(cmd->adapter, OBJECT_COUNTER_SET, number);

	if (!set)
		return MLX5_CMD_STAT_BAD_RES_ERR;
	memcpy(cmd->out, set, SET_SIZE);
	if (MLX5_GET(query_q_counter_in, cmd->in, clear))
		memset(set, 0, SET_SIZE);
	return MLX5_CMD_STAT_OK;
}

/* MEASURED: a DEVX QP that names no counter set is not counted. */
void counter_add(struct qp *qp, size_t offset)
{
	void *set = object_find(qp->adapter, OBJECT_COUNTER_SET, QPC(qp, counter_set_id));

	if (set)
		be32_add_cpu(set + offset, 1);
}
