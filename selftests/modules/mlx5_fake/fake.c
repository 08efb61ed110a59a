// SPDX-License-Identifier: GPL-2.0
/*
 * A fake mlx5 adapter behind every rxe device, driven through module parameters.
 * It checks each command's bytes, and answers in the kernel's own layouts.
 */
#include <linux/delay.h>
#include <linux/module.h>

#include "compat/features.h"
#include "mlx5/adapter.h"

#define MAX_ADAPTERS 16
#define QUERY_OUT_SIZE 464

struct qperr_adapter {
	struct ib_device *ibdev;
	struct mlx5_nb *listener;
};

const enum rdma_driver_id qperr_adapter_driver = RDMA_DRIVER_RXE;

static struct qperr_adapter adapters[MAX_ADAPTERS];
static DEFINE_SPINLOCK(adapters_lock);
static const struct ib_cq *numbered_cq;
static u32 cq_number;

/* syndrome, vendor syndrome, hardware type, hardware syndrome */
static u8 answer[4];
static unsigned int has_extension = 1, has_syndrome = 1, last_acked_psn;
static unsigned int dead, status, hold, delay_ms, commands, bad_commands, last_qpn;

module_param_array(answer, byte, NULL, 0644);
module_param(has_extension, uint, 0644);
module_param(has_syndrome, uint, 0644);
module_param(last_acked_psn, uint, 0644);
module_param(dead, uint, 0644);
module_param(status, uint, 0644);
module_param(hold, uint, 0644);
module_param(delay_ms, uint, 0644);
module_param(commands, uint, 0644);
module_param(bad_commands, uint, 0444);
module_param(last_qpn, uint, 0444);

struct qperr_adapter *qperr_adapter_of(struct ib_device *ibdev)
{
	int i;

	for (i = 0; i < MAX_ADAPTERS; i++) {
		if (!adapters[i].listener) {
			adapters[i].ibdev = ibdev;
			return &adapters[i];
		}
	}
	return NULL;
}

const void *qperr_adapter_capabilities(struct qperr_adapter *adapter)
{
	static u32 caps[MLX5_ST_SZ_DW(cmd_hca_cap)];

#ifdef HAVE_MLX5_ERROR_SYNDROME
	MLX5_SET(cmd_hca_cap, caps, qpc_extension, has_extension);
	MLX5_SET(cmd_hca_cap, caps, qp_error_syndrome, has_syndrome);
#else
	((u8 *)caps)[36] = has_extension << 5;
	((u8 *)caps)[78] = has_syndrome << 4;
#endif
	return caps;
}

bool qperr_adapter_is_dead(struct qperr_adapter *adapter)
{
	return dead;
}

static void write_answer(void *out)
{
#ifdef HAVE_MLX5_ERROR_SYNDROME
	void *extension = MLX5_ADDR_OF(query_qp_out, out, qp_pas_or_qpc_ext_and_pas);
	void *error = MLX5_ADDR_OF(qpc_extension_and_pas_list_in, extension,
				   qpc_data_extension.error_syndrome);

	MLX5_SET(cqe_error_syndrome, error, syndrome, answer[0]);
	MLX5_SET(cqe_error_syndrome, error, vendor_error_syndrome, answer[1]);
	MLX5_SET(cqe_error_syndrome, error, hw_syndrome_type, answer[2]);
	MLX5_SET(cqe_error_syndrome, error, hw_error_syndrome, answer[3]);
#else
	u8 error[] = { answer[3], answer[2] << 4, answer[1], answer[0] };

	memcpy(out + 284, error, sizeof(error));
#endif
	MLX5_SET(query_qp_out, out, qpc.last_acked_psn, last_acked_psn);
}

int qperr_adapter_command(struct qperr_adapter *adapter, void *in, int in_size, void *out,
			  int out_size)
{
	u32 expected[MLX5_ST_SZ_DW(query_qp_in)] = {};

	might_sleep();
	last_qpn = MLX5_GET(query_qp_in, in, qpn);
	MLX5_SET(query_qp_in, expected, opcode, MLX5_CMD_OP_QUERY_QP);
	MLX5_SET(query_qp_in, expected, qpn, last_qpn);
	((u8 *)expected)[8] |= 0x80;
	if (dead || in_size != sizeof(expected) || memcmp(in, expected, in_size) ||
	    out_size != QUERY_OUT_SIZE) {
		bad_commands++;
		return -EINVAL;
	}
	commands++;
	while (READ_ONCE(hold))
		msleep(20);
	if (delay_ms)
		msleep(delay_ms);
	MLX5_SET(query_qp_out, out, status, status);
	if (status)
		return -EREMOTEIO;
	write_answer(out);
	return 0;
}

int qperr_adapter_listen(struct qperr_adapter *adapter, struct mlx5_nb *listener)
{
	spin_lock_irq(&adapters_lock);
	adapter->listener = listener;
	spin_unlock_irq(&adapters_lock);
	return 0;
}

void qperr_adapter_stop_listening(struct qperr_adapter *adapter, struct mlx5_nb *listener)
{
	qperr_adapter_listen(adapter, NULL);
}

u32 qperr_adapter_cq_number(const struct ib_cq *cq)
{
	return cq == numbered_cq ? cq_number : 0;
}

static struct qperr_adapter *find_adapter(const char *name)
{
	int i;

	for (i = 0; i < MAX_ADAPTERS; i++) {
		if (adapters[i].listener && !strcmp(dev_name(&adapters[i].ibdev->dev), name))
			return &adapters[i];
	}
	return NULL;
}

/* "DEVICE QPN CQN" gives that QP's send CQ that number. */
static int number_cq(const char *text, const struct kernel_param *param)
{
	struct rdma_restrack_entry *res;
	struct qperr_adapter *adapter;
	char name[32];
	u32 qpn;

	if (sscanf(text, "%31s %u %i", name, &qpn, &cq_number) != 3)
		return -EINVAL;
	adapter = find_adapter(name);
	res = adapter ? rdma_restrack_get_byid(adapter->ibdev, RDMA_RESTRACK_QP, qpn) : NULL;
	if (IS_ERR_OR_NULL(res))
		return -ENOENT;
	numbered_cq = container_of(res, struct ib_qp, res)->send_cq;
	rdma_restrack_put(res);
	return 0;
}

/* "DEVICE TYPE NUMBER DETAIL": DETAIL is a CQ error's syndrome, or else the kind of queue. */
static int raise_event(const char *text, const struct kernel_param *param)
{
	struct qperr_adapter *adapter;
	struct mlx5_eqe eqe = {};
	int type, number, detail, result = NOTIFY_STOP;
	char name[32];

	if (sscanf(text, "%31s %i %i %i", name, &type, &number, &detail) != 4)
		return -EINVAL;
	eqe.type = type;
	if (type == MLX5_EVENT_TYPE_CQ_ERROR) {
		eqe.data.cq_err.cqn = cpu_to_be32(number);
		eqe.data.cq_err.syndrome = detail;
	} else {
		eqe.data.qp_srq.qp_srq_n = cpu_to_be32(number);
		eqe.data.qp_srq.type = detail;
	}
	spin_lock_irq(&adapters_lock);
	adapter = find_adapter(name);
	if (adapter)
		result = adapter->listener->nb.notifier_call(&adapter->listener->nb, type, &eqe);
	spin_unlock_irq(&adapters_lock);
	return result & NOTIFY_STOP_MASK ? -EIO : 0;
}

module_param_call(cq, number_cq, NULL, NULL, 0200);
module_param_call(event, raise_event, NULL, NULL, 0200);
