// SPDX-License-Identifier: GPL-2.0
/* Stands in for a module that could not be built for this kernel. */
#include <linux/module.h>

static int __init refuse(void)
{
	pr_err(KBUILD_MODNAME ": not available: " REASON "\n");
	return -EOPNOTSUPP;
}

module_init(refuse);
MODULE_DESCRIPTION("A stub: " REASON);
MODULE_LICENSE("GPL");
