/* SPDX-License-Identifier: GPL-2.0 */
/* The files in a tar or zip archive, which may be compressed. */
#ifndef TOOL_INPUT_ENTRIES_H
#define TOOL_INPUT_ENTRIES_H

#include "base/text.h"

#define MAX_UNPACKED (512LL << 20)
#define MAX_FILES 10000

/* Problems that callers tell apart, by their addresses. */
extern const char too_large[], cut_short[], no_archive[];

struct entry_reader {
	bool (*wants)(void *context, const char *path);
	/* It may take over @content. Only the last one can be cut short. */
	void (*take)(void *context, const char *path, struct text *content, bool is_whole);
	void *context;
};

/* It takes over @fd. Returns NULL, or why it stopped. */
const char *entries_read(int fd, const struct entry_reader *reader);

#endif
