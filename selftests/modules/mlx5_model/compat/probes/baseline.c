// SPDX-License-Identifier: GPL-2.0
/* Compiles on every kernel that has PCI at all. */
#include <linux/pci.h>

static_assert(sizeof(struct pci_bus) > 0);
