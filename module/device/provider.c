// SPDX-License-Identifier: GPL-2.0
#include <linux/wait_bit.h>

#include "base/losses.h"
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
	WRITE_ONCE(dev->provider.reads_state, provider->reads_state);
	WRITE_ONCE(dev->provider.reads_counters, provider->read_counters);
	WRITE_ONCE(dev->provider.blind, provider->blind_spot || !provider->missed);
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
	WRITE_ONCE(dev->provider.reads_state, false);
	WRITE_ONCE(dev->provider.reads_counters, false);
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

int qperr_provider_add(struct rdma_qperr_provider *provider)
{
	lockdep_assert_held(&qperr_devices_mutex);
	if (find_provider(provider->driver_id))
		return -EEXIST;
	list_add_rcu(&provider->link, &providers);
	return 0;
}

static unsigned long missed_by(const struct rdma_qperr_provider *provider)
{
	return provider->missed ? provider->missed() : 0;
}

void qperr_provider_remove(struct rdma_qperr_provider *provider)
{
	lockdep_assert_held(&qperr_devices_mutex);
	list_del_rcu(&provider->link);
	synchronize_rcu();
	atomic_long_add(missed_by(provider), &qperr_lost.probes);
}

unsigned long qperr_providers_missed(void)
{
	struct rdma_qperr_provider *provider;
	unsigned long missed = 0;

	rcu_read_lock();
	list_for_each_entry_rcu(provider, &providers, link)
		missed += missed_by(provider);
	rcu_read_unlock();
	return missed;
}
