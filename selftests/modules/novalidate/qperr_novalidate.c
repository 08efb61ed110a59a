// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <linux/rwsem.h>

static unsigned long rwsem;
module_param(rwsem, ulong, 0);
MODULE_PARM_DESC(rwsem, "The address of a struct rw_semaphore that nobody holds");

static int __init novalidate_init(void)
{
	if (!rwsem)
		return -EINVAL;
	/* checkpatch: ignore LOCKDEP, since this is all that the module is for. */
	lockdep_set_novalidate_class((struct rw_semaphore *)rwsem);
	return 0;
}

static void __exit novalidate_exit(void)
{
}

module_init(novalidate_init);
module_exit(novalidate_exit);
MODULE_DESCRIPTION("Takes one lock out of lockdep's order checks, for the tests");
MODULE_LICENSE("GPL");
