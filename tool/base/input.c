// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/input.h"
#include "base/memory.h"

#define CHUNK (128UL << 10)
#define SNIFF 512
#define BUFFER_SIZE (MAX_LINE_LENGTH + 3 * CHUNK)

static size_t read_some(struct input *input, char *to, size_t size)
{
	int status, length = gzread(input->file, to, size);

	if (length > 0)
		return length;
	input->ended = true;
	gzerror(input->file, &status);
	if (status == Z_ERRNO)
		input->problem = strerror(errno);
	else if (status != Z_OK)
		input->problem = "the gzip data is cut short or damaged";
	return 0;
}

static const char *unreadable_kind(const char *bytes, size_t length)
{
	static const struct {
		const char *magic, *problem;
	} kinds[] = {
		{ "\3757zXZ", "this is xz data; pipe it through xzcat" },
		{ "\x28\xb5\x2f\xfd", "this is zstd data; pipe it through zstdcat" },
		{ "BZh91AY", "this is bzip2 data; pipe it through bzcat" },
		{ "PK\3\4", "this is a zip archive; unpack it first" },
		{ "LPKSHHRH", "this is a binary journal; pipe 'journalctl --file' in instead" },
	};
	size_t i, controls = 0;

	for (i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (length >= strlen(kinds[i].magic) &&
		    !memcmp(bytes, kinds[i].magic, strlen(kinds[i].magic)))
			return kinds[i].problem;
	}
	if (length > 262 && !memcmp(bytes + 257, "ustar", 5))
		return "this is an archive, not a log; read a dump with 'rdma-qperr explain "
		       "--from'";
	/* Not NULs: a crash leaves runs of those in a good log. */
	for (i = 0; i < length; i++)
		controls += bytes[i] > 0 && bytes[i] < ' ' && !strchr("\t\n\r\f\b\a\033", bytes[i]);
	if (controls * 25 > length + 25 || (length > 4 && !memcmp(bytes, "\177ELF", 4)))
		return "this is binary data, not a text file";
	return NULL;
}

static const char *wide_encoding(const char *bytes, size_t length)
{
	size_t i, zeros[2] = {};

	if (length >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)))
		return bytes[0] == '\xff' ? "UTF-16LE" : "UTF-16BE";
	for (i = 0; i < length; i++)
		zeros[i % 2] += !bytes[i];
	if (zeros[1] * 5 > length * 2 && zeros[0] * 20 < length)
		return "UTF-16LE";
	return zeros[0] * 5 > length * 2 && zeros[1] * 20 < length ? "UTF-16BE" : NULL;
}

int input_open(struct input *input, const char *path)
{
	int fd = equals(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	const char *encoding;

	if (fd < 0)
		return errno;
	*input = (struct input){ .name = equals(path, "-") ? "standard input" : path,
				 .file = gzdopen(fd, "r") };
	if (!input->file)
		die("out of memory");
	gzbuffer(input->file, CHUNK / 2);
	input->buffer = allocate(BUFFER_SIZE, 1);
	input->raw = allocate(CHUNK, 1);
	input->raw_length = read_some(input, input->raw, SNIFF);
	encoding = wide_encoding(input->raw, input->raw_length);
	if (encoding) {
		input->converter = iconv_open("UTF-8", encoding);
		input->converts = (intptr_t)input->converter != -1;
		if (!input->converts)
			input->problem = "this system cannot convert UTF-16";
	} else if (!input->problem) {
		input->problem = unreadable_kind(input->raw, input->raw_length);
	}
	if (input->problem) {
		input->raw_length = 0;
		input->ended = true;
	}
	return 0;
}

static void convert(struct input *input)
{
	char *from = input->raw, *to = input->buffer + input->end;
	size_t room = 2 * CHUNK;

	input->raw_length += input->ended ? 0 :
					    read_some(input, from + input->raw_length,
						      CHUNK - input->raw_length);
	while (iconv(input->converter, &from, &input->raw_length, &to, &room) == (size_t)-1 &&
	       errno == EILSEQ) {
		from += 2;
		input->raw_length -= 2;
	}
	input->raw_length = input->ended ? 0 : input->raw_length;
	memmove(input->raw, from, input->raw_length);
	input->end = to - input->buffer;
}

static void refill(struct input *input)
{
	input->end -= input->start;
	memmove(input->buffer, input->buffer + input->start, input->end);
	input->start = 0;
	if (input->converts) {
		convert(input);
	} else if (input->raw_length) {
		memcpy(input->buffer + input->end, input->raw, input->raw_length);
		input->end += input->raw_length;
		input->raw_length = 0;
	} else {
		input->end += read_some(input, input->buffer + input->end, CHUNK);
	}
}

/* The first newline or CR. A file may have only CRs, so neither search runs far. */
static char *find_break(char *from, const char *end)
{
	char *newline, *cr;
	size_t span;

	for (; from < end; from += span) {
		span = end - from < 1024 ? end - from : 1024;
		newline = memchr(from, '\n', span);
		cr = memchr(from, '\r', newline ? (size_t)(newline - from) : span);
		if (cr || newline)
			return cr ?: newline;
	}
	return NULL;
}

static char *take_line(struct input *input, size_t *length)
{
	char *line, *stop;

	while (true) {
		line = input->buffer + input->start;
		stop = find_break(line, input->buffer + input->end);
		if (stop || (input->ended && !input->raw_length))
			break;
		if (input->end - input->start > MAX_LINE_LENGTH) {
			input->skipping = true;
			input->start = input->end;
		}
		refill(input);
	}
	if (!stop && input->start == input->end && !input->skipping)
		return NULL;
	*length = stop ? (size_t)(stop - line) : input->end - input->start;
	input->start += *length + !!stop;
	if (!stop)
		line[*length] = '\0';
	return line;
}

char *input_line(struct input *input, size_t *length)
{
	char *line = take_line(input, length);

	/* The empty line between a CR and its newline is none. */
	if (line && input->after_cr && !*length && *line == '\n' && !input->skipping)
		line = take_line(input, length);
	if (!line)
		return NULL;
	input->after_cr = line[*length] == '\r';
	if (input->skipping || *length > MAX_LINE_LENGTH) {
		input->long_lines++;
		input->skipping = false;
		*length = 0;
	}
	line[*length] = '\0';
	if (!input->line_number++ && starts_with(line, "\xef\xbb\xbf")) {
		line += 3;
		*length -= 3;
	}
	return line;
}

void input_close(struct input *input)
{
	gzclose(input->file);
	if (input->converts)
		iconv_close(input->converter);
	free(input->raw);
	free(input->buffer);
}
