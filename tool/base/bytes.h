/* SPDX-License-Identifier: GPL-2.0 */
/* Sixteen bytes at a time, for the few loops that every byte of a log goes through. */
#ifndef TOOL_BASE_BYTES_H
#define TOOL_BASE_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The compiler chooses the instructions. A comparison gives all ones in each byte that passes. */
typedef uint8_t bytes16 __attribute__((vector_size(16)));

static inline bytes16 load_bytes16(const char *at)
{
	bytes16 bytes;

	memcpy(&bytes, at, sizeof(bytes));
	return bytes;
}

static inline bool has_any_byte(bytes16 bytes)
{
	uint64_t halves[2];

	memcpy(halves, &bytes, sizeof(halves));
	return halves[0] | halves[1];
}

#endif
