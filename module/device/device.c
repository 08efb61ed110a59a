// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <linux/slab.h>

#include "base/clock.h"
#include "device/device.h"

#define MAX_REMOVED_DEVICES 64

DEFINE_MUTEX(qperr_devices_mutex); /* see device.h */
LIST_HEAD(qperr_devices);

static u8 first_port_protocol(struct ib_device *ibdev)
{
	unsigned int port = rdma_start_port(ibdev);

	if (rdma_protocol_iwarp(ibdev, port))
		return RDMA_PROTOCOL_IWARP;
	if (rdma_protocol_roce(ibdev, port))
		return RDMA_PROTOCOL_IBOE;
	return rdma_protocol_ib(ibdev, port) ? RDMA_PROTOCOL_IB : U8_MAX;
}

static struct qperr_device *create_device(struct ib_device *ibdev,
					  void (*init_work)(struct qperr_device *dev))
{
	const char *module = ibdev->ops.owner ? ibdev->ops.owner->name : "";
	struct qperr_device *dev = kvzalloc(sizeof(*dev), GFP_KERNEL | __GFP_NOWARN);

	if (!dev)
		return NULL;
	kref_init(&dev->refs);
	dev->driver = qperr_driver_find(ibdev->ops.driver_id);
	strscpy(dev->driver_name, dev->driver->name ?: module, sizeof(dev->driver_name));
	strscpy(dev->first_name, dev_name(&ibdev->dev), sizeof(dev->first_name));
	dev->guid = ibdev->node_guid;
	dev->driver_id = ibdev->ops.driver_id;
	dev->protocol = first_port_protocol(ibdev);
	raw_spin_lock_init(&dev->name_lock);
	xa_init(&dev->files.by_qpn);
	xa_init(&dev->live.by_qpn);
	INIT_LIST_HEAD(&dev->files.waiting);
	qperr_query_limit_init(&dev->query_limit);
	qperr_pending_init_device(&dev->pending);
	qperr_device_events_init(&dev->events);
	init_work(dev);
	list_add_tail_rcu(&dev->link, &qperr_devices);
	return dev;
}

/* udev renames a device after it appears, so one that returns has its first name again. */
static bool is_same_device(const struct qperr_device *dev, struct ib_device *ibdev)
{
	const char *name = dev_name(&ibdev->dev);

	if (dev->ibdev || dev->driver_id != ibdev->ops.driver_id ||
	    dev->protocol != first_port_protocol(ibdev))
		return false;
	return !strcmp(dev->name, name) ||
	       (dev->guid == ibdev->node_guid && !strcmp(dev->first_name, name));
}

static struct qperr_device *find_removed(struct ib_device *ibdev)
{
	struct qperr_device *dev;

	list_for_each_entry(dev, &qperr_devices, link) {
		if (is_same_device(dev, ibdev))
			return dev;
	}
	return NULL;
}

/* From here on, hooks find the device. */
struct qperr_device *qperr_device_claim(struct ib_device *ibdev,
					void (*init_work)(struct qperr_device *dev))
{
	struct qperr_device *dev;

	lockdep_assert_held(&qperr_devices_mutex);
	dev = find_removed(ibdev) ?: create_device(ibdev, init_work);
	if (!dev)
		return NULL;
	qperr_device_take_name(dev, ibdev);
	/* What was owed to the firmware before a reset is not owed to the one after it. */
	qperr_query_limit_fatal(&dev->query_limit);
	qperr_query_limit_reopen(&dev->query_limit);
	dev->verbs.blind_spot = NULL;
	WRITE_ONCE(dev->reset, QPERR_RESET_UNEXPLAINED);
	dev->added = qperr_now();
	/* Pairs with qperr_device_find(). */
	smp_store_release(&dev->ibdev, ibdev);
	return dev;
}

static void forget(struct qperr_device *dev)
{
	list_del_rcu(&dev->link);
	qperr_device_put(dev);
}

static void forget_oldest_removed(void)
{
	struct qperr_device *dev, *oldest = NULL;
	unsigned int removed = 0;

	list_for_each_entry(dev, &qperr_devices, link) {
		if (dev->ibdev)
			continue;
		removed++;
		if (!oldest || dev->added < oldest->added)
			oldest = dev;
	}
	if (removed >= MAX_REMOVED_DEVICES)
		forget(oldest);
}

void qperr_device_release(struct qperr_device *dev)
{
	lockdep_assert_held(&qperr_devices_mutex);
	forget_oldest_removed();
	WRITE_ONCE(dev->ibdev, NULL);
	/* A hook that is adding a record sees this, or our caller's sweep sees its record. */
	smp_mb();
}

void qperr_device_forget_all(void)
{
	struct qperr_device *dev, *next;

	mutex_lock(&qperr_devices_mutex);
	list_for_each_entry_safe(dev, next, &qperr_devices, link)
		forget(dev);
	mutex_unlock(&qperr_devices_mutex);
	/* Records hold devices, and both are freed after a grace period. */
	rcu_barrier();
}

static void free_device(struct rcu_head *rcu)
{
	kvfree(container_of(rcu, struct qperr_device, rcu));
}

static void last_reference(struct kref *refs)
{
	call_rcu(&container_of(refs, struct qperr_device, refs)->rcu, free_device);
}

void qperr_device_put(struct qperr_device *dev)
{
	if (dev)
		kref_put(&dev->refs, last_reference);
}

struct qperr_device *qperr_device_find(const struct ib_device *ibdev)
{
	struct qperr_device *dev, *found = NULL;

	if (!ibdev)
		return NULL;
	rcu_read_lock();
	list_for_each_entry_rcu(dev, &qperr_devices, link) {
		/* Pairs with qperr_device_claim(). */
		if (smp_load_acquire(&dev->ibdev) == ibdev && kref_get_unless_zero(&dev->refs)) {
			found = dev;
			break;
		}
	}
	rcu_read_unlock();
	return found;
}

/* Devices in two network namespaces can share a name, and one can have a file's. */
static bool entry_name_is_taken(const struct qperr_device *dev, const char *name)
{
	static const char *const files[] = { "failures", "crashes", "stalls", "events", ".", ".." };
	const struct qperr_device *other;

	list_for_each_entry(other, &qperr_devices, link) {
		if (other != dev && other->ibdev && !strcmp(other->entry_name, name))
			return true;
	}
	return match_string(files, ARRAY_SIZE(files), name) >= 0;
}

void qperr_device_take_name(struct qperr_device *dev, struct ib_device *ibdev)
{
	const char *name = dev_name(&ibdev->dev);

	lockdep_assert_held(&qperr_devices_mutex);
	if (entry_name_is_taken(dev, name))
		snprintf(dev->entry_name, sizeof(dev->entry_name), "%s@%u", name, ibdev->index);
	else
		strscpy(dev->entry_name, name, sizeof(dev->entry_name));
	raw_spin_lock_irq(&dev->name_lock);
	strscpy(dev->name, name, sizeof(dev->name));
	raw_spin_unlock_irq(&dev->name_lock);
}

void qperr_device_copy_name(struct qperr_device *dev, char name[IB_DEVICE_NAME_MAX])
{
	raw_spin_lock_irq(&dev->name_lock);
	memcpy(name, dev->name, sizeof(dev->name));
	raw_spin_unlock_irq(&dev->name_lock);
}
