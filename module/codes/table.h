/* SPDX-License-Identifier: GPL-2.0 */
/* The modules and the tool both compile this folder, so it includes only what both have. */
#ifndef RDMA_QPERR_CODES_TABLE_H
#define RDMA_QPERR_CODES_TABLE_H

#ifdef __KERNEL__
#include <linux/stddef.h>
#else
#include <stddef.h>
#endif

#define QPERR_TABLE_HAS(table, index) \
	((unsigned long long)(index) < sizeof(table) / sizeof(*(table)))

#endif
