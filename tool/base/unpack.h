/* SPDX-License-Identifier: GPL-2.0 */
/* The bytes of a file that may be compressed with gzip, xz, zstd or bzip2. */
#ifndef TOOL_BASE_UNPACK_H
#define TOOL_BASE_UNPACK_H

#include <stdbool.h>
#include <stddef.h>

struct unpacker;

extern const char damaged_data[];

/* It takes over @fd. */
struct unpacker *unpacker_new(int fd);
/* From a function that returns 0 at the end of its bytes, and sets *@error if that is too soon. */
typedef size_t read_function(void *context, char *to, size_t size, const char **error);
struct unpacker *unpacker_new_from(read_function *read, void *context);
/* Returns fewer than @size bytes only at the end, or after an error. */
size_t unpacker_read(struct unpacker *unpacker, char *to, size_t size);
/* Why the data ended early, or NULL. The text outlives the unpacker. */
const char *unpacker_error(const struct unpacker *unpacker);
/* Whether the error is only that the file ends too soon: what came before it is sound. */
bool unpacker_was_cut(const struct unpacker *unpacker);
void unpacker_free(struct unpacker *unpacker);

#endif
