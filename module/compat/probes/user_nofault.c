// SPDX-License-Identifier: GPL-2.0
/* Linux 5.8 renamed probe_user_read(), which RHEL 8 still has. */
#include <linux/uaccess.h>

extern typeof(copy_from_user_nofault) *probe;
