/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's own listing of QPs, over RDMA netlink. Each QP costs one query. */
#ifndef TOOL_HOST_SCAN_H
#define TOOL_HOST_SCAN_H

#include "base/json.h"

/* Whether the kernel keeps a QP alive while it is queried for such a listing. */
bool scan_is_safe(void);
/*
 * Sets *@qps to an object with a member for each QP, named by its decimal number. Those in ERR
 * have "state", and what is known of "port" and "rqpn". Returns NULL, or what went wrong.
 */
const char *scan_list_qps(const char *device, json **qps);

#endif
