/* SPDX-License-Identifier: GPL-2.0 */
/* Slurm's lists of hosts, such as "gpu[01-03,07],login1". */
#ifndef TOOL_INPUT_LOG_HOST_LIST_H
#define TOOL_INPUT_LOG_HOST_LIST_H

#include "model/log_line.h"

/* Copies out the host at @index. Returns false past the last one. */
bool host_list_item(const char *list, unsigned long index, char host[LOG_NAME_SIZE]);

#endif
