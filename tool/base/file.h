/* SPDX-License-Identifier: GPL-2.0 */
/* Whole files. What returns an int returns 0 or an errno. */
#ifndef TOOL_BASE_FILE_H
#define TOOL_BASE_FILE_H

#include <glob.h>

#include "base/text.h"

int read_file(const char *path, struct text *content);
/* A small file's text, without its last newline; NULL if it cannot be read. */
PRINTF(1) char *read_value(const char *path_format, ...);
/* Private to its owner, and either whole or not there, even after a crash. */
int replace_file(const char *path, const struct text *content);
int replace_file_with_mode(const char *path, const struct text *content, unsigned int mode);
int write_all(int fd, const struct text *content);
/* With its parents. The last one is private. */
int make_directory(const char *path);

/* Sorted. The caller calls globfree(). */
PRINTF(2) void find_paths(glob_t *found, const char *pattern_format, ...);
#define AUTO_GLOB __attribute__((cleanup(globfree)))

const char *last_component(const char *path);
/* The @index'th component, counted from 0, as a new string. */
char *path_component(const char *path, int index);

#endif
