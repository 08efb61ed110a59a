// SPDX-License-Identifier: GPL-2.0
/* MSI-X: an interrupt controller of our own, whose handlers run in a hard interrupt. */
#include "model.h"

#include <linux/irq.h>
#include <linux/irqdomain.h>

#include "compat/irq.h"

#define LINES (MAX_ADAPTERS * MSIX_VECTORS)

struct irq_domain *msi_domain;
static struct irq_domain *controller;
static struct fwnode_handle *fwnode;
static DEFINE_IDA(lines);

static void compose_message(struct irq_data *data, struct msi_msg *msg)
{
	*msg = (struct msi_msg){ .data = data->hwirq };
}

/* Accepted and ignored: a handler runs on the CPU that the model's thread is on. */
static int set_affinity(struct irq_data *data, const struct cpumask *mask, bool force)
{
	irq_data_update_effective_affinity(data, mask);
	return IRQ_SET_MASK_OK_DONE;
}

static struct irq_chip controller_chip = {
	.name = KBUILD_MODNAME,
	.irq_compose_msi_msg = compose_message,
	.irq_set_affinity = set_affinity,
};

/* MSI-X asks for one line at a time. */
static int alloc_line(struct irq_domain *domain, unsigned int virq, unsigned int count, void *arg)
{
	int line = ida_alloc_max(&lines, LINES - 1, GFP_KERNEL);

	if (line < 0)
		return line;
	irq_domain_set_info(domain, virq, line, &controller_chip, NULL, handle_simple_irq, NULL,
			    NULL);
	return 0;
}

static void free_line(struct irq_domain *domain, unsigned int virq, unsigned int count)
{
	ida_free(&lines, irq_domain_get_irq_data(domain, virq)->hwirq);
	irq_domain_free_irqs_common(domain, virq, count);
}

static const struct irq_domain_ops controller_ops = { .alloc = alloc_line, .free = free_line };

static void deliver(struct irq_work *work)
{
	struct adapter *adapter = container_of(work, struct adapter, interrupt);
	unsigned long pending = READ_ONCE(adapter->pending_vectors);
	void __iomem *entry;
	unsigned int vector;

	for_each_set_bit(vector, &pending, MSIX_VECTORS) {
		entry = adapter->registers + MSIX_TABLE_OFFSET + vector * PCI_MSIX_ENTRY_SIZE;
		if (readl(entry + PCI_MSIX_ENTRY_VECTOR_CTRL) & PCI_MSIX_ENTRY_CTRL_MASKBIT)
			continue;
		clear_bit(vector, &adapter->pending_vectors);
		generic_handle_irq(irq_find_mapping(controller,
						    readl(entry + PCI_MSIX_ENTRY_DATA)));
	}
}

/* A masked vector stays pending. */
void irq_retry(struct adapter *adapter)
{
	if (READ_ONCE(adapter->pending_vectors))
		irq_work_queue(&adapter->interrupt);
}

void irq_raise(struct adapter *adapter, unsigned int vector)
{
	set_bit(vector, &adapter->pending_vectors);
	irq_retry(adapter);
}

void irq_init_adapter(struct adapter *adapter)
{
	init_hard_irq_work(&adapter->interrupt, deliver);
}

int irq_setup(void)
{
	fwnode = irq_domain_alloc_named_fwnode(KBUILD_MODNAME);
	if (fwnode)
		controller = irq_domain_create_linear(fwnode, LINES, &controller_ops, NULL);
	if (controller) {
		irq_domain_update_bus_token(controller, DOMAIN_BUS_NEXUS);
		msi_domain = msi_domain_over(controller);
	}
	if (msi_domain)
		return 0;
	irq_cleanup();
	return -ENOMEM;
}

void irq_cleanup(void)
{
	if (msi_domain && msi_domain != controller)
		irq_domain_remove(msi_domain);
	if (controller)
		irq_domain_remove(controller);
	if (fwnode)
		irq_domain_free_fwnode(fwnode);
}
