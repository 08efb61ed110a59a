// SPDX-License-Identifier: GPL-2.0
/* Reads a QP's context, and the error counters, from the adapter. */
#include <linux/mlx5/qp.h>

#include "codes/mlx5.h"
#include "compat/mlx5_layout.h"
#include "mlx5/companion.h"

static bool is_dead(struct mlx5_core_dev *adapter)
{
	return READ_ONCE(adapter->state) == MLX5_DEVICE_STATE_INTERNAL_ERROR ||
	       pci_channel_offline(adapter->pdev);
}

static int run_command(struct mlx5_core_dev *adapter, void *in, int in_size, void *out,
		       int out_size)
{
	u8 status;
	int err;

	if (is_dead(adapter))
		return -ENODEV;
	err = qperr_mlx5_command(adapter, in, in_size, out, out_size);
	status = MLX5_GET(query_qp_out, out, status);
	if (is_dead(adapter))
		return -ENODEV;
	if (status == MLX5_CMD_STAT_BAD_RES_ERR || status == MLX5_CMD_STAT_IX_ERR)
		return -ENOENT;
	return err || status ? -EIO : 0;
}

static void read_syndrome(const void *out, struct rdma_qperr_syndrome *answer)
{
	answer->syndrome = MLX5_GET(qperr_query_out, out, syndrome);
	answer->vendor_syndrome = MLX5_GET(qperr_query_out, out, vendor_error_syndrome);
	answer->hw_type = MLX5_GET(qperr_query_out, out, hw_syndrome_type);
	answer->hw_syndrome = MLX5_GET(qperr_query_out, out, hw_error_syndrome);
	answer->status = qperr_mlx5_syndrome_status(answer->syndrome);
	answer->vendor_documented = qperr_mlx5_vendor_words(answer->status,
							    answer->vendor_syndrome);
}

/*
 * That the software's counter is ahead of the hardware's by the work that waits
 * is a guess. Values that cannot mean that are no evidence either way.
 */
static void read_progress(const void *qpc, struct rdma_qperr_progress *progress)
{
	u16 posted = MLX5_GET(qpc, qpc, sw_sq_wqebb_counter);

	progress->sent_psn = MLX5_GET(qpc, qpc, next_send_psn);
	progress->acked_psn = MLX5_GET(qpc, qpc, last_acked_psn);
	progress->finished = MLX5_GET(qpc, qpc, hw_sq_wqebb_counter);
	progress->waiting = (u16)(posted - progress->finished);
	progress->valid = MLX5_GET(qpc, qpc, state) == MLX5_QP_STATE_RTS &&
			  progress->waiting <= qperr_mlx5_send_depth(qpc) &&
			  (posted || !progress->waiting);
}

int qperr_mlx5_query(void *context, u32 qpn, struct rdma_qperr_syndrome *answer)
{
	struct mlx5_core_dev *adapter = ((struct qperr_mlx5 *)context)->adapter;
	const void *caps = qperr_mlx5_general_caps(adapter);
	u32 out[MLX5_ST_SZ_DW(qperr_query_out)] = {};
	u32 in[MLX5_ST_SZ_DW(qperr_query_in)] = {};
	const void *qpc = MLX5_ADDR_OF(query_qp_out, out, qpc);
	enum ib_qp_type type;
	int err;

	answer->no_syndrome = !MLX5_GET(qperr_cap, caps, qpc_extension) ||
			      !MLX5_GET(qperr_cap, caps, qp_error_syndrome);
	MLX5_SET(qperr_query_in, in, opcode, MLX5_CMD_OP_QUERY_QP);
	MLX5_SET(qperr_query_in, in, qpc_ext, !answer->no_syndrome);
	MLX5_SET(qperr_query_in, in, qpn, qpn);
	err = run_command(adapter, in, sizeof(in), out, sizeof(out));
	if (err)
		return err;

	if (!answer->no_syndrome)
		read_syndrome(out, answer);
	qperr_mlx5_read_context(adapter, qpc, &answer->attr);
	type = qperr_mlx5_qp_type(qpc);
	answer->last_acked_psn = MLX5_GET(qpc, qpc, last_acked_psn);
	answer->has_last_acked_psn = type == IB_QPT_RC;
	if (type == IB_QPT_RC || type == IB_QPT_XRC_INI)
		read_progress(qpc, &answer->progress);
	answer->counter_set = qperr_mlx5_counter_set(adapter, qpc);
	return 0;
}

#define COUNTER(out, name) MLX5_GET(query_q_counter_out, out, name)

/* Counters of retries within the limit are left out: they are warnings. */
static u32 count_failures(const void *out)
{
	return COUNTER(out, req_transport_retries_exceeded) +
	       MLX5_GET(qperr_counters, out, req_rnr_retries_exceeded) +
	       COUNTER(out, req_remote_access_errors) + COUNTER(out, req_remote_invalid_request) +
	       COUNTER(out, req_remote_operation_errors) + COUNTER(out, req_local_protection) +
	       COUNTER(out, resp_remote_access_errors) + COUNTER(out, resp_remote_invalid_request) +
	       COUNTER(out, resp_local_length_error);
}

/* A clean close with work outstanding can change this too. */
static u32 count_hints(const void *out)
{
	return COUNTER(out, req_cqe_error) - COUNTER(out, req_cqe_flush_error) +
	       COUNTER(out, resp_cqe_error) - COUNTER(out, resp_cqe_flush_error) +
	       COUNTER(out, cq_overflow);
}

int qperr_mlx5_read_counters(void *context, u32 set, struct rdma_qperr_counters *counters)
{
	u32 out[MLX5_ST_SZ_DW(query_q_counter_out)] = {};
	u32 in[MLX5_ST_SZ_DW(query_q_counter_in)] = {};
	int err;

	MLX5_SET(query_q_counter_in, in, opcode, MLX5_CMD_OP_QUERY_Q_COUNTER);
	MLX5_SET(query_q_counter_in, in, counter_set_id, set);
	err = run_command(((struct qperr_mlx5 *)context)->adapter, in, sizeof(in), out,
			  sizeof(out));
	counters->failures = count_failures(out);
	counters->hints = count_hints(out);
	return err;
}
