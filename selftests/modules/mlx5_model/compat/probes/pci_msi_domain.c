// SPDX-License-Identifier: GPL-2.0
/* One MSI domain for all of a bus's devices. Later kernels make one for each device. */
#include <linux/msi.h>

static_assert(sizeof(pci_msi_create_irq_domain(NULL, NULL, NULL)) > 0);
