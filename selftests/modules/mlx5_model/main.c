// SPDX-License-Identifier: GPL-2.0
/* The module, and the thread that plays the hardware. */
#include "model.h"

#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/module.h>

DEFINE_MUTEX(model_lock); /* guards every adapter */
struct adapter *adapters[MAX_ADAPTERS];

static unsigned int count = 1;
module_param_named(adapters, count, uint, 0444);
MODULE_PARM_DESC(adapters, "How many adapters share the subnet, 1 to 4");

static unsigned long memory = SZ_1G;
module_param(memory, ulong, 0444);
MODULE_PARM_DESC(memory, "Start of the RAM set aside with memmap=: 8 MiB for each adapter");

bool has_syndrome = true;
module_param(has_syndrome, bool, 0644);
MODULE_PARM_DESC(has_syndrome, "Offer the error syndrome in QUERY_QP; read when the driver probes");

bool syndrome_after_cqe = true;
module_param(syndrome_after_cqe, bool, 0644);
MODULE_PARM_DESC(syndrome_after_cqe, "Keep the syndrome of an error that a completion reported");

static struct task_struct *thread;

static bool poll_queues(struct adapter *adapter)
{
	ktime_t now = ktime_get();
	bool busy = false;
	struct qp *qp;

	if (adapter->firmware >= FIRMWARE_DEAD)
		return false;
	list_for_each_entry(qp, &adapter->qps, node) {
		busy |= requester_poll(qp, now);
		busy |= responder_flush(qp);
	}
	return cq_poll_doorbells(adapter) || busy;
}

static bool poll_adapters(bool (*poll)(struct adapter *adapter))
{
	bool busy = false;
	unsigned int i;

	mutex_lock(&model_lock);
	for (i = 0; i < count; i++)
		busy |= poll(adapters[i]);
	mutex_unlock(&model_lock);
	return busy;
}

static int play_hardware(void *unused)
{
	unsigned int nap = SHORTEST_NAP_US;
	ktime_t next_scan = 0, start, end;
	bool busy;

	sched_set_fifo(current);
	while (!kthread_should_stop()) {
		busy = poll_adapters(firmware_poll);
		start = ktime_get();
		if (start >= next_scan) {
			/* With thousands of idle QPs, looking at them takes a fifth of the time. */
			if (poll_adapters(poll_queues)) {
				busy = true;
			} else {
				end = ktime_get();
				next_scan = end + min_t(s64, 4 * (end - start), 50 * NSEC_PER_MSEC);
			}
		}
		nap = busy ? SHORTEST_NAP_US : min(nap + nap / 2, LONGEST_NAP_US + 0U);
		usleep_range(nap, nap + 1);
	}
	return 0;
}

static struct adapter *new_adapter(unsigned int index)
{
	struct adapter *adapter = kvzalloc(sizeof(*adapter), GFP_KERNEL);

	if (!adapter)
		return NULL;
	adapter->index = index;
	adapter->lid = index + 1;
	adapter->bar = memory + index * BAR_SIZE;
	adapter->registers = ioremap(adapter->bar, FIRST_UAR * PAGE_SIZE);
	if (!adapter->registers) {
		kvfree(adapter);
		return NULL;
	}
	memset_io(adapter->registers, 0, FIRST_UAR * PAGE_SIZE);
	objects_init(adapter);
	irq_init_adapter(adapter);
	firmware_boot(adapter);
	return adapter;
}

static void stop(void)
{
	unsigned int i;

	/* The driver sends commands while it lets go. */
	for (i = 0; i < count && adapters[i]; i++)
		pci_remove_adapter(adapters[i]);
	if (!IS_ERR_OR_NULL(thread))
		kthread_stop(thread);
	for (i = 0; i < count && adapters[i]; i++) {
		irq_work_sync(&adapters[i]->interrupt);
		objects_clear(adapters[i]);
		iounmap(adapters[i]->registers);
		kvfree(adapters[i]);
	}
	irq_cleanup();
}

static int __init start(void)
{
	unsigned int i;
	int err;

	for (i = 0; i < count; i++) {
		adapters[i] = new_adapter(i);
		if (!adapters[i])
			return -ENOMEM;
	}
	thread = kthread_run(play_hardware, NULL, KBUILD_MODNAME);
	err = PTR_ERR_OR_ZERO(thread);
	for (i = 0; i < count && !err; i++)
		err = pci_add_adapter(adapters[i]);
	return err;
}

static int __init model_init(void)
{
	int err;

	if (!count || count > MAX_ADAPTERS || !IS_ALIGNED(memory, BAR_SIZE))
		return -EINVAL;
	if (region_intersects(memory, count * BAR_SIZE, IORESOURCE_SYSTEM_RAM, IORES_DESC_NONE) !=
	    REGION_DISJOINT) {
		pr_err("boot with memmap=%uM$%#lx\n", count * BAR_SIZE / SZ_1M, memory);
		return -ENXIO;
	}
	err = irq_setup();
	if (err)
		return err;
	err = start();
	if (err)
		stop();
	else
		control_setup();
	return err;
}

static void __exit model_exit(void)
{
	control_cleanup();
	stop();
}

module_init(model_init);
module_exit(model_exit);
MODULE_DESCRIPTION("A software ConnectX adapter, for tests in a virtual machine");
MODULE_LICENSE("GPL");
