// SPDX-License-Identifier: GPL-2.0
/* debugfs_change_name() replaces debugfs_rename() from Linux 6.14. */
#include <linux/debugfs.h>

static_assert(sizeof(debugfs_change_name(NULL, "name")) > 0);
