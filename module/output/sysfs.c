// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <linux/uuid.h>

#include "base/workqueue.h"
#include "capture/counters.h"
#include "capture/sweep.h"
#include "device/provider.h"
#include "output/module_sysfs.h"
#include "output/sysfs.h"

struct counter_attribute {
	struct device_attribute base;
	enum qperr_counter counter;
};

static ssize_t counter_show(struct device *device, struct device_attribute *attr, char *page)
{
	enum qperr_counter counter = container_of(attr, struct counter_attribute, base)->counter;
	struct qperr_device *dev = dev_get_drvdata(device);

	return sysfs_emit(page, "%ld\n", atomic_long_read(&dev->counters[counter]));
}

#define COUNTER(name, index) \
	(&((struct counter_attribute){ __ATTR(name, 0444, counter_show, NULL), index }).base.attr)

static ssize_t driver_name_show(struct device *device, struct device_attribute *attr, char *page)
{
	struct qperr_device *dev = dev_get_drvdata(device);

	return sysfs_emit(page, "%s\n", dev->driver_name);
}

static ssize_t verbs_show(struct device *device, struct device_attribute *attr, char *page)
{
	struct qperr_device *dev = dev_get_drvdata(device);

	if (dev->verbs.blind_spot)
		return sysfs_emit(page, "failed: %s\n", dev->verbs.blind_spot);
	return sysfs_emit(page, "attached\n");
}

static ssize_t provider_show(struct device *device, struct device_attribute *attr, char *page)
{
	struct qperr_device *dev = dev_get_drvdata(device);
	struct rdma_qperr_provider *provider = qperr_provider_get(dev);
	int err = READ_ONCE(dev->provider.error);
	ssize_t length;

	if (!provider && err)
		return sysfs_emit(page, "failed: %pe\n", ERR_PTR(err));
	if (!provider)
		return sysfs_emit(page, "none\n");
	length = sysfs_emit(page, "attached: %s\n", provider->name);
	qperr_provider_put(dev);
	return length;
}

static ssize_t commands_show(struct device *device, struct device_attribute *attr, char *page)
{
	struct qperr_device *dev = dev_get_drvdata(device);
	struct rdma_qperr_provider *provider = qperr_provider_get(dev);
	ssize_t length;

	if (!provider)
		return sysfs_emit(page, "none\n");
	if (provider->blind_spot)
		length = sysfs_emit(page, "failed: %s\n", provider->blind_spot);
	else
		length = sysfs_emit(page, provider->missed ? "attached\n" : "none\n");
	qperr_provider_put(dev);
	return length;
}

static ssize_t error_counters_show(struct device *device, struct device_attribute *attr, char *page)
{
	struct qperr_device *dev = dev_get_drvdata(device);

	if (READ_ONCE(dev->error_counters.distrusted))
		return sysfs_emit(page, "distrusted\n");
	return sysfs_emit(page, qperr_counters_are_usable(dev) ? "trusted\n" : "none\n");
}

static ssize_t round_ms_show(struct device *device, struct device_attribute *attr, char *page)
{
	struct qperr_device *dev = dev_get_drvdata(device);

	return sysfs_emit(page, "%u\n", READ_ONCE(dev->sweep.round_ms));
}

static ssize_t scan_show(struct device *device, struct device_attribute *attr, char *page)
{
	unsigned int asked, unasked;

	if (!qperr_sweep_scan_result(dev_get_drvdata(device), &asked, &unasked))
		return sysfs_emit(page, "running\n");
	return sysfs_emit(page, "done: %u asked, %u not asked\n", asked, unasked);
}

static ssize_t scan_store(struct device *device, struct device_attribute *attr, const char *text,
			  size_t length)
{
	if (!sysfs_streq(text, "1"))
		return -EINVAL;
	qperr_sweep_scan(dev_get_drvdata(device));
	return length;
}

static DEVICE_ATTR_RO(commands);
static DEVICE_ATTR_RO(error_counters);
static DEVICE_ATTR_RO(round_ms);
static DEVICE_ATTR_RW(scan);
static DEVICE_ATTR_RO(driver_name);
static DEVICE_ATTR_RO(verbs);
static DEVICE_ATTR_RO(provider);

static struct attribute *device_attrs[] = {
	COUNTER(live, QPERR_COUNT_LIVE),
	COUNTER(failed, QPERR_COUNT_FAILED),
	COUNTER(failed_dropped, QPERR_COUNT_FAILED_DROPPED),
	COUNTER(failed_folded, QPERR_COUNT_FAILED_FOLDED),
	COUNTER(closed, QPERR_COUNT_CLOSED),
	COUNTER(closed_dropped, QPERR_COUNT_CLOSED_DROPPED),
	COUNTER(crashed_dropped, QPERR_COUNT_CRASHED_DROPPED),
	COUNTER(stalled, QPERR_COUNT_STALLED),
	COUNTER(stalled_dropped, QPERR_COUNT_STALLED_DROPPED),
	COUNTER(unverified, QPERR_COUNT_UNVERIFIED),
	COUNTER(unrecorded, QPERR_COUNT_UNRECORDED),
	COUNTER(details_lost, QPERR_COUNT_DETAILS_LOST),
	COUNTER(events_lost, QPERR_COUNT_EVENTS_LOST),
	COUNTER(files_lost, QPERR_COUNT_FILES_LOST),
	COUNTER(logs_suppressed, QPERR_COUNT_LOGS_SUPPRESSED),
	COUNTER(queries, QPERR_COUNT_QUERIES),
	COUNTER(queries_skipped, QPERR_COUNT_QUERIES_SKIPPED),
	COUNTER(queries_failed, QPERR_COUNT_QUERIES_FAILED),
	&dev_attr_driver_name.attr,
	&dev_attr_verbs.attr,
	&dev_attr_provider.attr,
	&dev_attr_commands.attr,
	&dev_attr_error_counters.attr,
	&dev_attr_round_ms.attr,
	&dev_attr_scan.attr,
	NULL,
};
ATTRIBUTE_GROUPS(device);

static struct class qperr_class = { .name = KBUILD_MODNAME, .dev_groups = device_groups };

int qperr_sysfs_init(void)
{
	int err = class_register(&qperr_class);

	if (err)
		return err;
	err = qperr_module_sysfs_init();
	if (err)
		class_unregister(&qperr_class);
	return err;
}

void qperr_sysfs_exit(void)
{
	qperr_module_sysfs_exit();
	class_unregister(&qperr_class);
}

/* device_create() brings the kernel's own release function, which may run after we unload. */
void qperr_sysfs_add(struct qperr_device *dev)
{
	struct device *device = device_create(&qperr_class, NULL, 0, dev, "%s", dev->entry_name);

	lockdep_assert_held(&qperr_devices_mutex);
	lockdep_assert_held(&qperr_worker_mutex);
	if (IS_ERR(device))
		qperr_count(dev, QPERR_COUNT_FILES_LOST);
	else
		dev->sysfs.device = device;
}

void qperr_sysfs_remove(struct qperr_device *dev)
{
	lockdep_assert_held(&qperr_devices_mutex);
	lockdep_assert_held(&qperr_worker_mutex);
	if (dev->sysfs.device)
		device_unregister(dev->sysfs.device);
	dev->sysfs.device = NULL;
}

void qperr_sysfs_rename(struct qperr_device *dev)
{
	lockdep_assert_held(&qperr_devices_mutex);
	lockdep_assert_held(&qperr_worker_mutex);
	if (dev->sysfs.device && device_rename(dev->sysfs.device, dev->entry_name))
		qperr_count(dev, QPERR_COUNT_FILES_LOST);
}

/* A hint only: the records are in debugfs. If the device is gone, the module speaks for it. */
void qperr_sysfs_uevent(struct qperr_device *dev, u64 id)
{
	char id_variable[48], load_variable[32 + UUID_STRING_LEN];
	char *variables[3] = { id_variable, load_variable, NULL };

	lockdep_assert_held(&qperr_worker_mutex);
	snprintf(id_variable, sizeof(id_variable), "RDMA_QPERR_ID=%llu", id);
	snprintf(load_variable, sizeof(load_variable), "RDMA_QPERR_LOAD_ID=%pUb", &qperr_load_id);
	kobject_uevent_env(dev->sysfs.device ? &dev->sysfs.device->kobj : &THIS_MODULE->mkobj.kobj,
			   KOBJ_CHANGE, variables);
}
