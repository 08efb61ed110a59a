// SPDX-License-Identifier: GPL-2.0
/* rdma_qperr's companion for mlx5 adapters: the syndrome, and the events that only they show. */
#include <linux/module.h>
#include <linux/slab.h>

#include "mlx5/companion.h"

static void *attach(struct ib_device *ibdev, struct qperr_device *recorder)
{
	struct qperr_adapter *adapter = qperr_adapter_of(ibdev);
	struct qperr_mlx5 *mlx5;
	int err;

	if (!adapter)
		return ERR_PTR(-ENODEV);
	mlx5 = kzalloc(sizeof(*mlx5), GFP_KERNEL);
	if (!mlx5)
		return ERR_PTR(-ENOMEM);
	mlx5->adapter = adapter;
	mlx5->recorder = recorder;
	mlx5->listener.nb.notifier_call = qperr_mlx5_event;
	mlx5->listener.event_type = MLX5_EVENT_TYPE_NOTIFY_ANY;
	err = qperr_adapter_listen(adapter, &mlx5->listener);
	if (!err)
		return mlx5;
	kfree(mlx5);
	return ERR_PTR(err);
}

static void detach(void *context)
{
	struct qperr_mlx5 *mlx5 = context;

	qperr_adapter_stop_listening(mlx5->adapter, &mlx5->listener);
	kfree(mlx5);
}

static bool cq_has_number(void *context, const struct ib_cq *cq, u32 number)
{
	return qperr_adapter_cq_number(cq) == number;
}

static struct rdma_qperr_provider provider = {
	.name = KBUILD_MODNAME,
	.attach = attach,
	.detach = detach,
	.query = qperr_mlx5_query,
	.cq_has_number = cq_has_number,
};

static int __init qperr_mlx5_init(void)
{
	provider.driver_id = qperr_adapter_driver;
	return rdma_qperr_register_provider(&provider);
}

static void __exit qperr_mlx5_exit(void)
{
	rdma_qperr_unregister_provider(&provider);
}

module_init(qperr_mlx5_init);
module_exit(qperr_mlx5_exit);
MODULE_DESCRIPTION("Hardware syndromes of mlx5 adapters, for rdma_qperr");
MODULE_LICENSE("GPL");
MODULE_VERSION(QPERR_VERSION);
