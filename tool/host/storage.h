/* SPDX-License-Identifier: GPL-2.0 */
/* The filesystem under a directory, which need not exist yet. */
#ifndef TOOL_HOST_STORAGE_H
#define TOOL_HOST_STORAGE_H

#include <stdbool.h>
#include <stdint.h>

struct storage {
	uint64_t free_bytes;
	const char *rdma_protocol; /* if it rests on RDMA storage; otherwise NULL */
};

bool storage_of(const char *directory, struct storage *storage);

#endif
