/* SPDX-License-Identifier: GPL-2.0 */
/* Adds keys to live records for what only user space knows, as of now. */
#ifndef TOOL_HOST_DETAILS_H
#define TOOL_HOST_DETAILS_H

#include "model/record.h"

#define DETAILS_TIMEOUT 2.0

/* Returns NULL, or why some are missing. */
const char *details_add(struct record **records, size_t count, const char *load_id, double timeout);

#endif
