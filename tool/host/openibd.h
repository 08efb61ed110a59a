/* SPDX-License-Identifier: GPL-2.0 */
/* OFED's service, which cannot unload the RDMA stack while our modules hold it. */
#ifndef TOOL_HOST_OPENIBD_H
#define TOOL_HOST_OPENIBD_H

/* NULL if there is no OFED, or if its stop hook unloads us. Interned. */
const char *openibd_problem(void);

#endif
