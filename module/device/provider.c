// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <linux/wait_bit.h>

#include "device/provider.h"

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

	lockdep_assert_held(&qperr_devices_mutex);
	if (!provider)
		return;
	context = provider->attach(dev->ibdev, dev);
	WRITE_ONCE(dev->provider.error, PTR_ERR_OR_ZERO(context));
	if (IS_ERR(context))
		return;
	dev->provider.context = context;
	WRITE_ONCE(dev->provider.ops, provider);
	atomic_set_release(&dev->provider.callers, 1);
}

void qperr_provider_detach(struct qperr_device *dev)
{
	struct rdma_qperr_provider *provider = dev->provider.ops;

	lockdep_assert_held(&qperr_devices_mutex);
	WRITE_ONCE(dev->provider.error, 0);
	if (!provider)
		return;
	WRITE_ONCE(dev->provider.ops, NULL);
	qperr_provider_put(dev);
	wait_var_event(&dev->provider.callers, !atomic_read(&dev->provider.callers));
	provider->detach(dev->provider.context);
}

/* Counted for each device, so that a call which hangs in one adapter holds up no other. */
struct rdma_qperr_provider *qperr_provider_get(struct qperr_device *dev)
{
	struct rdma_qperr_provider *provider;

	if (!atomic_inc_not_zero(&dev->provider.callers))
		return NULL;
	provider = READ_ONCE(dev->provider.ops);
	if (!provider)
		qperr_provider_put(dev);
	return provider;
}

void qperr_provider_put(struct qperr_device *dev)
{
	if (atomic_dec_and_test(&dev->provider.callers))
		wake_up_var(&dev->provider.callers);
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
