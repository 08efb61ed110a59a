// SPDX-License-Identifier: GPL-2.0
/* Since Linux 4.19, a module may list its tracepoints as offsets. RHEL 8 has pointers. */
#include <linux/tracepoint.h>

static_assert(sizeof(tracepoint_ptr_t) > 0);
