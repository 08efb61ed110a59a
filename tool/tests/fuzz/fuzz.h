/* SPDX-License-Identifier: GPL-2.0 */
/* What the libFuzzer targets share. */
#ifndef TOOL_TESTS_FUZZ_FUZZ_H
#define TOOL_TESTS_FUZZ_FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file that holds these bytes until the next call. */
static inline const char *as_file(const uint8_t *data, size_t size)
{
	static char path[32];
	static int fd;

	fd = fd ?: memfd_create("input", 0);
	if (ftruncate(fd, 0) || pwrite(fd, data, size, 0) < 0)
		abort();
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return path;
}

#endif
