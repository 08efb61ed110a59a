/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the names of devices, hosts and files apart, by their looks. */
#ifndef TOOL_INPUT_LOG_NAMES_H
#define TOOL_INPUT_LOG_NAMES_H

#include "input/log/facts.h"

/*
 * An RDMA device, an NVMe controller, an IPoIB interface or a PCI address, before @limit. @host may
 * look like one. @facts get the port and the link layer of "mlx5_0:1/IB".
 */
void find_device(const char *line, const char *limit, const char *host, char device[LOG_NAME_SIZE],
		 struct log_facts *facts);
/* The same for a @device that was captured with them. */
void split_device_port(char device[LOG_NAME_SIZE], struct log_facts *facts);

/* These take a word that ends at @end. */
bool looks_like_host(const char *word, const char *end);
bool is_source_file(const char *word, const char *end);

#endif
