/* SPDX-License-Identifier: GPL-2.0 */
/* Undoes what terminals, mail and web pages do to a line, and reads what surrounds its message. */
#ifndef TOOL_INPUT_LOG_PASTE_H
#define TOOL_INPUT_LOG_PASTE_H

#include "base/text.h"
#include "model/log_line.h"

/* Printable ASCII with single spaces, and with no quoting or colour. */
void clean_line(const char *raw, size_t length, struct text *clean);
/* From a syslog, pdsh, NCCL or UCX prefix. Empty if there is none. */
void find_host(const char *line, char host[LOG_NAME_SIZE]);
/* An RDMA device, an NVMe controller, an IPoIB interface or a PCI address, before @limit. */
void find_device(const char *line, const char *limit, char device[LOG_NAME_SIZE]);

#endif
