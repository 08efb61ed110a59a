// SPDX-License-Identifier: GPL-2.0
/* rdma_qperr's companion for mlx5 adapters: their QPs' contexts, counters, events and DEVX. */
#include <linux/module.h>
#include <linux/slab.h>

#include "mlx5/companion.h"

/* Changed only in attach() and detach(), of which the recorder runs one at a time. */
static LIST_HEAD(devices);

struct qperr_mlx5 *qperr_mlx5_of(const struct mlx5_core_dev *adapter)
{
	struct qperr_mlx5 *mlx5;

	list_for_each_entry_rcu(mlx5, &devices, link) {
		if (mlx5->adapter == adapter && READ_ONCE(mlx5->listens))
			return mlx5;
	}
	return NULL;
}

/* A second listener would hear of the first device's QPs, and take them for unknown ones. */
static int listen_if_first(struct qperr_mlx5 *mlx5)
{
	bool is_first;
	int err;

	rcu_read_lock();
	is_first = !qperr_mlx5_of(mlx5->adapter);
	rcu_read_unlock();
	if (!is_first)
		return 0;
	err = mlx5_eq_notifier_register(mlx5->adapter, &mlx5->listener);
	WRITE_ONCE(mlx5->listens, !err);
	return err;
}

static void *attach(struct ib_device *ibdev, struct qperr_device *recorder)
{
	struct device *parent = ibdev->dev.parent;
	struct mlx5_core_dev *adapter = parent ? qperr_mlx5_core_of(parent) : NULL;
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
	mlx5->reset_listener.notifier_call = qperr_mlx5_driver_event;
	/* Ahead of mlx5_ib's, which raises the fatal event. */
	mlx5->reset_listener.priority = 1;
	err = mlx5_notifier_register(adapter, &mlx5->reset_listener) ?: listen_if_first(mlx5);
	if (err) {
		mlx5_notifier_unregister(adapter, &mlx5->reset_listener);
		kfree(mlx5);
		return ERR_PTR(err);
	}
	list_add_tail_rcu(&mlx5->link, &devices);
	return mlx5;
}

/* A sub-device comes after its parent and goes before it, so the listener is the last to go. */
static void detach(void *context)
{
	struct qperr_mlx5 *mlx5 = context;

	list_del_rcu(&mlx5->link);
	mlx5_notifier_unregister(mlx5->adapter, &mlx5->reset_listener);
	if (mlx5->listens)
		mlx5_eq_notifier_unregister(mlx5->adapter, &mlx5->listener);
	synchronize_rcu();
	kfree(mlx5);
}

static bool cq_has_number(void *context, const struct ib_cq *cq, u32 number)
{
	return container_of(cq, struct qperr_mlx5_cq, ibcq)->core.cqn == number;
}

static struct rdma_qperr_provider provider = {
	.name = KBUILD_MODNAME,
	.driver_id = RDMA_DRIVER_MLX5,
	.attach = attach,
	.detach = detach,
	.query = qperr_mlx5_query,
	.cq_has_number = cq_has_number,
	.read_counters = qperr_mlx5_read_counters,
	.missed = qperr_mlx5_devx_missed,
	.reads_state = true,
};

static int __init qperr_mlx5_init(void)
{
	int err;

	provider.blind_spot = qperr_mlx5_devx_attach();
	err = rdma_qperr_register_provider(&provider);
	if (err)
		qperr_mlx5_devx_detach();
	return err;
}

static void __exit qperr_mlx5_exit(void)
{
	rdma_qperr_unregister_provider(&provider);
	qperr_mlx5_devx_detach();
}

module_init(qperr_mlx5_init);
module_exit(qperr_mlx5_exit);
/* The name that our udev rule asks for when such a device appears. */
MODULE_ALIAS("rdma_qperr-mlx5");
MODULE_DESCRIPTION("Syndromes, counters and DEVX QPs of mlx5 adapters, for rdma_qperr");
MODULE_LICENSE("GPL");
MODULE_VERSION(QPERR_VERSION);
