// SPDX-License-Identifier: GPL-2.0
/* Reads why a QP failed from its context in the adapter. */
#include "compat/mlx5_layout.h"
#include "mlx5/companion.h"

/* The two that the vendor's own code names, in rdma-core and in UCX. */
#define VENDOR_SYNDROME_PAGE_FAULT 0x93
#define VENDOR_SYNDROME_PSN 0x99

/* The numberings agree only up to 6, which is what misleads the driver's log line. */
static u8 status_of(u8 syndrome)
{
	static const u8 statuses[] = {
		[0x01] = IB_WC_LOC_LEN_ERR,    [0x02] = IB_WC_LOC_QP_OP_ERR,
		[0x04] = IB_WC_LOC_PROT_ERR,   [0x05] = IB_WC_WR_FLUSH_ERR,
		[0x06] = IB_WC_MW_BIND_ERR,    [0x10] = IB_WC_BAD_RESP_ERR,
		[0x11] = IB_WC_LOC_ACCESS_ERR, [0x12] = IB_WC_REM_INV_REQ_ERR,
		[0x13] = IB_WC_REM_ACCESS_ERR, [0x14] = IB_WC_REM_OP_ERR,
		[0x15] = IB_WC_RETRY_EXC_ERR,  [0x16] = IB_WC_RNR_RETRY_EXC_ERR,
		[0x22] = IB_WC_REM_ABORT_ERR,
	};

	return syndrome < ARRAY_SIZE(statuses) ? statuses[syndrome] : 0;
}

static void read_answer(const void *out, struct rdma_qperr_syndrome *answer)
{
	answer->syndrome = MLX5_GET(qperr_query_out, out, syndrome);
	answer->vendor_syndrome = MLX5_GET(qperr_query_out, out, vendor_error_syndrome);
	answer->hw_type = MLX5_GET(qperr_query_out, out, hw_syndrome_type);
	answer->hw_syndrome = MLX5_GET(qperr_query_out, out, hw_error_syndrome);
	answer->status = status_of(answer->syndrome);
	answer->vendor_documented = answer->status == IB_WC_REM_ABORT_ERR &&
				    (answer->vendor_syndrome == VENDOR_SYNDROME_PAGE_FAULT ||
				     answer->vendor_syndrome == VENDOR_SYNDROME_PSN);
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
