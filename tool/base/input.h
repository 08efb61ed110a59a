/* SPDX-License-Identifier: GPL-2.0 */
/* A text file as people save it: perhaps compressed, in UTF-16, or with CRs as line ends. */
#ifndef TOOL_BASE_INPUT_H
#define TOOL_BASE_INPUT_H

#include <iconv.h>

#include "base/text.h"
#include "base/unpack.h"

#define MAX_LINE_LENGTH (1 << 20)

/* The problem of an input that is not text. */
extern const char binary_data[];

struct input {
	const char *name;
	struct unpacker *unpacker;
	int *kmsg; /* the descriptor, if this is /dev/kmsg */
	iconv_t converter;
	bool converts;
	bool is_archive; /* tar or zip: it has no lines, and input_bytes() gives its bytes */
	bool ended;
	bool skipping; /* the rest of a line that is too long */
	bool after_cr;
	bool lacks_newline; /* the last line does */
	char *raw; /* bytes that await conversion */
	size_t raw_length;
	char *buffer;
	size_t start;
	size_t end;
	uint64_t line_number;
	uint64_t long_lines;
	/* Why it ended early, or NULL. */
	const char *problem;
};

/* "-" is standard input. Returns an errno. */
int input_open(struct input *input, const char *path);
/* It takes over @fd. */
void input_open_fd(struct input *input, int fd, const char *name);
/* It takes over @unpacker. */
void input_open_unpacker(struct input *input, struct unpacker *unpacker, const char *name);
/* What comes next, as it is, until the next call. *@length may get less, and 0 at the end. */
const char *input_bytes(struct input *input, size_t *length);
/* UTF-8, with a NUL in place of its newline, until the next call. NULL at the end. */
char *input_line(struct input *input, size_t *length);
void input_close(struct input *input);

#endif
