/* SPDX-License-Identifier: GPL-2.0 */
/* Names that every site has, so that they tell nothing of one. */
#ifndef TOOL_COLLECT_REDACT_PUBLIC_H
#define TOOL_COLLECT_REDACT_PUBLIC_H

#include <stdbool.h>

/* In lower case. Hiding such a word in a log would spoil the log, and give the word away. */
bool is_common_word(const char *word);
/* Of an RDMA device or an interface: one that the kernel or udev gave, with no address in it. */
bool is_stock_device_name(const char *name);
/* A ULP, a thread of the kernel, or a well-known program. */
bool is_stock_program(const char *name);
/* A word of the kernel's command line that bears on RDMA. */
bool is_tuning_parameter(const char *word);

#endif
