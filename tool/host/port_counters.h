/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The counters of RDMA ports. Some adapters refuse each read and log an error for it, so a folder
 * in which a read has failed is left alone, by every command: for an hour, and then ever longer.
 */
#ifndef TOOL_HOST_PORT_COUNTERS_H
#define TOOL_HOST_PORT_COUNTERS_H

#include "host/rdma_ports.h"

/* @path is under RDMA_DEVICES. NULL if it fails, or if its folder is left alone. */
char *read_port_counter(const char *path);
/* Joins the folders that are left alone, such as "mlx5_0/ports/1/counters". */
void list_unread_counters(struct text *folders);

#endif
