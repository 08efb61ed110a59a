// SPDX-License-Identifier: GPL-2.0
/* Reads why a QP failed from its context in the adapter. */
#include "codes/mlx5.h"
#include "compat/mlx5_layout.h"
#include "mlx5/companion.h"

static void read_answer(const void *out, struct rdma_qperr_syndrome *answer)
{
	answer->syndrome = MLX5_GET(qperr_query_out, out, syndrome);
	answer->vendor_syndrome = MLX5_GET(qperr_query_out, out, vendor_error_syndrome);
	answer->hw_type = MLX5_GET(qperr_query_out, out, hw_syndrome_type);
	answer->hw_syndrome = MLX5_GET(qperr_query_out, out, hw_error_syndrome);
	answer->status = qperr_mlx5_syndrome_status(answer->syndrome);
	answer->vendor_documented = qperr_mlx5_vendor_words(answer->status,
							    answer->vendor_syndrome);
	answer->last_acked_psn = MLX5_GET(query_qp_out, out, qpc.last_acked_psn);
	answer->has_last_acked_psn = MLX5_GET(query_qp_out, out, qpc.st) == MLX5_QPC_ST_RC;
}

int qperr_mlx5_query(void *context, u32 qpn, struct rdma_qperr_syndrome *answer)
{
	struct qperr_adapter *adapter = ((struct qperr_mlx5 *)context)->adapter;
	const void *caps = qperr_adapter_capabilities(adapter);
	u32 out[MLX5_ST_SZ_DW(qperr_query_out)] = {};
	u32 in[MLX5_ST_SZ_DW(qperr_query_in)] = {};
	u8 status;
	int err;

	if (!MLX5_GET(qperr_cap, caps, qpc_extension) ||
	    !MLX5_GET(qperr_cap, caps, qp_error_syndrome))
		return -EOPNOTSUPP;
	if (qperr_adapter_is_dead(adapter))
		return -ENODEV;

	MLX5_SET(qperr_query_in, in, opcode, MLX5_CMD_OP_QUERY_QP);
	MLX5_SET(qperr_query_in, in, qpc_ext, 1);
	MLX5_SET(qperr_query_in, in, qpn, qpn);
	err = qperr_adapter_command(adapter, in, sizeof(in), out, sizeof(out));
	status = MLX5_GET(query_qp_out, out, status);
	if (status == MLX5_CMD_STAT_BAD_RES_ERR || status == MLX5_CMD_STAT_IX_ERR)
		return -ENOENT;
	if (err || status)
		return qperr_adapter_is_dead(adapter) ? -ENODEV : -EIO;
	read_answer(out, answer);
	return 0;
}
