/* SPDX-License-Identifier: GPL-2.0 */
/* Allocation that never returns NULL, and arrays that grow. */
#ifndef TOOL_BASE_MEMORY_H
#define TOOL_BASE_MEMORY_H

#include <stddef.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *memory, size_t count, size_t size);
__attribute__((returns_nonnull)) char *copy_bytes(const char *bytes, size_t length);
__attribute__((returns_nonnull)) char *copy_string(const char *string);

/* Makes room for one more element after @count, and zeroes it. */
__attribute__((returns_nonnull)) void *grow(void *array, size_t count, size_t size);

/* qsort(), for arrays that may be NULL. */
void sort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *));

static inline int compare_numbers(double a, double b)
{
	return (a > b) - (a < b);
}

static inline int compare_doubles(const void *a, const void *b)
{
	return compare_numbers(*(const double *)a, *(const double *)b);
}

/* For "AUTO_FREE char *text = ...", which is freed at the end of its block. */
void free_at_end(void *variable);
#define AUTO_FREE __attribute__((cleanup(free_at_end)))

#endif
