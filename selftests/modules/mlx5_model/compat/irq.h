/* SPDX-License-Identifier: GPL-2.0 */
/* The interfaces to interrupts that differ between kernels. */
#ifndef MLX5_MODEL_COMPAT_IRQ_H
#define MLX5_MODEL_COMPAT_IRQ_H

#include <linux/irq_work.h>
#include <linux/msi.h>

#include "compat/features.h"

#define MSI_DEFAULT_OPS (MSI_FLAG_USE_DEF_DOM_OPS | MSI_FLAG_USE_DEF_CHIP_OPS)

#ifdef HAVE_PCI_MSI_DOMAIN
/* Returns the domain for a PCI bus, which may be the controller itself, or NULL. */
static inline struct irq_domain *msi_domain_over(struct irq_domain *controller)
{
	static struct irq_chip chip = { .name = "model-MSI-X" };
	static struct msi_domain_info info = {
		.flags = MSI_DEFAULT_OPS | MSI_FLAG_PCI_MSIX,
		.chip = &chip,
	};

	return pci_msi_create_irq_domain(controller->fwnode, &info, controller);
}
#else
#include <linux/irqchip/irq-msi-lib.h>

static inline struct irq_domain *msi_domain_over(struct irq_domain *controller)
{
	static const struct msi_parent_ops ops = {
		.supported_flags = MSI_GENERIC_FLAGS_MASK | MSI_FLAG_PCI_MSIX,
		.required_flags = MSI_DEFAULT_OPS,
		.bus_select_token = DOMAIN_BUS_NEXUS,
		.bus_select_mask = MATCH_PCI_MSI,
		.prefix = "model-",
		.init_dev_msi_info = msi_lib_init_dev_msi_info,
	};

	controller->flags |= IRQ_DOMAIN_FLAG_MSI_PARENT;
	controller->msi_parent_ops = &ops;
	return controller;
}
#endif

/* Before real-time kernels had a choice, all such work ran in a hard interrupt. */
static inline void init_hard_irq_work(struct irq_work *work, void (*run)(struct irq_work *work))
{
#ifdef IRQ_WORK_INIT_HARD
	*work = IRQ_WORK_INIT_HARD(run);
#else
	init_irq_work(work, run);
#endif
}

#endif
