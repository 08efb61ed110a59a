/* SPDX-License-Identifier: GPL-2.0 */
/* The QPs that the drivers report as in ERR, over RDMA netlink. Each QP costs one query. */
#ifndef TOOL_HOST_SCAN_H
#define TOOL_HOST_SCAN_H

#include "model/observation.h"

/* Whether the kernel keeps a QP alive while it is queried for such a listing. */
bool scan_is_safe(void);
/* @device is NULL for all devices. Returns NULL, or what went wrong. */
const char *scan_for_errors(const char *device, struct observations *found);

#endif
