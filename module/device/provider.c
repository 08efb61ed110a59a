// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <linux/srcu.h>

#include "device/provider.h"

/* With SRCU, a hook never waits behind an unload that itself waits for slow firmware. */
DEFINE_STATIC_SRCU(provider_srcu);
static LIST_HEAD(providers);

static struct rdma_qperr_provider *find_provider(enum rdma_driver_id driver_id)
{
	struct rdma_qperr_provider *provider;

	list_for_each_entry(provider, &providers, link) {
		if (provider->driver_id == driver_id)
			return provider;
	}
	return NULL;
}

void qperr_provider_attach(struct qperr_device *dev)
{
	struct rdma_qperr_provider *provider = find_provider(dev->driver_id);
	void *context;

	if (!provider)
		return;
	context = provider->attach(dev->ibdev, dev);
	WRITE_ONCE(dev->provider_error, PTR_ERR_OR_ZERO(context));
	if (IS_ERR(context))
		return;
	dev->provider_context = context;
	rcu_assign_pointer(dev->provider, provider);
}

void qperr_provider_detach(struct qperr_device *dev)
{
	struct rdma_qperr_provider *provider;

	WRITE_ONCE(dev->provider_error, 0);
	provider = rcu_replace_pointer(dev->provider, NULL, lockdep_is_held(&qperr_devices_mutex));
	if (!provider)
		return;
	synchronize_srcu(&provider_srcu);
	provider->detach(dev->provider_context);
}

struct rdma_qperr_provider *qperr_provider_enter(struct qperr_device *dev, int *cookie)
	__acquires(&provider_srcu)
{
	*cookie = srcu_read_lock(&provider_srcu);
	return srcu_dereference(dev->provider, &provider_srcu);
}

void qperr_provider_exit(int cookie) __releases(&provider_srcu)
{
	srcu_read_unlock(&provider_srcu, cookie);
}

static void on_devices_of(const struct rdma_qperr_provider *provider,
			  void (*action)(struct qperr_device *dev))
{
	struct qperr_device *dev;

	list_for_each_entry(dev, &qperr_devices, link) {
		if (dev->ibdev && dev->driver_id == provider->driver_id)
			action(dev);
	}
}

int rdma_qperr_register_provider(struct rdma_qperr_provider *provider)
{
	int err = -EEXIST;

	mutex_lock(&qperr_devices_mutex);
	if (!find_provider(provider->driver_id)) {
		list_add(&provider->link, &providers);
		on_devices_of(provider, qperr_provider_attach);
		err = 0;
	}
	mutex_unlock(&qperr_devices_mutex);
	return err;
}
EXPORT_SYMBOL_GPL(rdma_qperr_register_provider);

void rdma_qperr_unregister_provider(struct rdma_qperr_provider *provider)
{
	mutex_lock(&qperr_devices_mutex);
	on_devices_of(provider, qperr_provider_detach);
	list_del(&provider->link);
	mutex_unlock(&qperr_devices_mutex);
}
EXPORT_SYMBOL_GPL(rdma_qperr_unregister_provider);
