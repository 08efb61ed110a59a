// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

static void *checked(void *memory)
{
	if (!memory)
		out_of_memory();
	return memory;
}

void *allocate(size_t count, size_t size)
{
	return checked(calloc(count ?: 1, size));
}

void *reallocate(void *memory, size_t count, size_t size)
{
	return checked(reallocarray(memory, count ?: 1, size));
}

char *copy_bytes(const char *bytes, size_t length)
{
	char *copy = reallocate(NULL, length + 1, 1);

	memcpy(copy, bytes, length);
	copy[length] = '\0';
	return copy;
}

char *copy_string(const char *string)
{
	return copy_bytes(string, strlen(string));
}

/* The capacity is not stored: it is the next power of two. */
void *grow(void *array, size_t count, size_t size)
{
	if (!array || !(count & (count - 1)))
		array = reallocate(array, 2 * count, size);
	memset((char *)array + count * size, 0, size);
	return array;
}

void sort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(array, count, size, compare);
}

void free_at_end(void *variable)
{
	free(*(void **)variable);
}
