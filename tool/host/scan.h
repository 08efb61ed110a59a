/* SPDX-License-Identifier: GPL-2.0 */
/* The QPs that the drivers report as in ERR, over RDMA netlink. Each QP costs one query. */
#ifndef TOOL_HOST_SCAN_H
#define TOOL_HOST_SCAN_H

#include "base/json.h"

/* Whether the kernel keeps a QP alive while it is queried for such a listing. */
bool scan_is_safe(void);
/* An array, in the rdma tool's words. @device may be NULL. */
json *scan_for_errors(const char *device);

#endif
