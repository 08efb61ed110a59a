// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/input.h"
#include "base/memory.h"

#define CHUNK (128UL << 10)
#define BUFFER_SIZE (MAX_LINE_LENGTH + 3 * CHUNK)
/* The size of a tar file's first header. */
#define FIRST_BYTES 512
#define TAR_MAGIC_OFFSET 257
/* Of /dev/kmsg. */
#define KMSG_DEVICE makedev(1, 11)

const char binary_data[] =
	"this is binary data, not text in UTF-8 or in UTF-16 with a byte order mark";

static size_t read_some(struct input *input, char *to, size_t size)
{
	size_t length = unpacker_read(input->unpacker, to, size);

	if (length < size) {
		input->ended = true;
		input->problem = unpacker_error(input->unpacker);
	}
	return length;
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
	memmove(input->raw, from, input->raw_length);
	input->end = to - input->buffer;
}

static void refill(struct input *input)
{
	input->end -= input->start;
	memmove(input->buffer, input->buffer + input->start, input->end);
	input->start = 0;
	if (input->converts)
		convert(input);
	else
		input->end += read_some(input, input->buffer + input->end, CHUNK);
}

static bool has_utf16_mark(const char *bytes, size_t length)
{
	return length >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2));
}

/* Takes back the bytes that are in the buffer, and converts them. */
static const char *start_converting(struct input *input)
{
	input->converter = iconv_open("UTF-8", "UTF-16");
	input->converts = (intptr_t)input->converter != -1;
	if (!input->converts)
		return "this system cannot convert UTF-16";
	input->raw = memcpy(allocate(CHUNK, 1), input->buffer, input->end);
	input->raw_length = input->end;
	input->end = 0;
	convert(input);
	return NULL;
}

/* Finding no error in what is not text would be a false answer. */
static const char *why_not_text(const char *bytes, size_t length)
{
	size_t i, controls = 0;

	length = length < FIRST_BYTES ? length : FIRST_BYTES;
	/* A run of NULs counts once: a crash leaves those in a good log. */
	for (i = 0; i < length; i++) {
		if (bytes[i])
			controls += (unsigned char)bytes[i] < ' ' &&
				    !strchr("\t\n\r\f\b\a\033", bytes[i]);
		else
			controls += !i || bytes[i - 1];
	}
	return controls * 25 > length + 25 ? binary_data : NULL;
}

static bool is_archive(const char *bytes, size_t length)
{
	return (length >= 4 && !memcmp(bytes, "PK\3\4", 4)) ||
	       (length == FIRST_BYTES && !memcmp(bytes + TAR_MAGIC_OFFSET, "ustar", 5) &&
		memchr(bytes, '\0', TAR_MAGIC_OFFSET));
}

void input_open_unpacker(struct input *input, struct unpacker *unpacker, const char *name)
{
	const char *refusal = NULL;

	*input = (struct input){
		.name = name,
		.unpacker = unpacker,
		.buffer = reallocate(NULL, BUFFER_SIZE, 1),
	};
	input->end = read_some(input, input->buffer, FIRST_BYTES);
	input->is_archive = is_archive(input->buffer, input->end);
	if (input->is_archive)
		return;
	if (has_utf16_mark(input->buffer, input->end))
		refusal = start_converting(input);
	refusal = refusal ?: why_not_text(input->buffer, input->end);
	if (refusal) {
		input->problem = input->problem ?: refusal;
		input->end = 0;
		input->ended = true;
	}
}

/* A read gives one message, and would wait for ever after the last. */
static size_t read_kmsg(void *context, char *to, size_t size, const char **error)
{
	struct pollfd kmsg = { *(const int *)context, POLLIN };
	ssize_t length;

	do
		length = poll(&kmsg, 1, 0) > 0 ? read(kmsg.fd, to, size) : 0;
	while (length < 0 && errno == EPIPE); /* the next one was overwritten */
	if (length < 0)
		*error = strerror(errno);
	return length < 0 ? 0 : length;
}

void input_open_fd(struct input *input, int fd, const char *name)
{
	struct stat status;
	int *kmsg;

	if (fstat(fd, &status) || !S_ISCHR(status.st_mode) || status.st_rdev != KMSG_DEVICE) {
		input_open_unpacker(input, unpacker_new(fd), name);
		return;
	}
	kmsg = memcpy(allocate(1, sizeof(fd)), &fd, sizeof(fd));
	input_open_unpacker(input, unpacker_new_from(read_kmsg, kmsg), name);
	input->kmsg = kmsg;
}

int input_open(struct input *input, const char *path)
{
	int fd = equals(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return errno;
	input_open_fd(input, fd, equals(path, "-") ? "standard input" : path);
	return 0;
}

const char *input_bytes(struct input *input, size_t *length)
{
	if (input->start == input->end && !input->ended)
		refill(input);
	if (*length > input->end - input->start)
		*length = input->end - input->start;
	input->start += *length;
	return input->buffer + input->start - *length;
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

static char *cut_next_line(struct input *input, size_t *length)
{
	char *line, *stop;

	while (true) {
		line = input->buffer + input->start;
		stop = find_break(line, input->buffer + input->end);
		if (stop || input->ended)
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
	input->lacks_newline = !stop;
	if (!stop)
		line[*length] = '\0';
	return line;
}

char *input_line(struct input *input, size_t *length)
{
	char *line;

	if (input->is_archive) {
		input->problem = "this is an archive, not text";
		return NULL;
	}
	line = cut_next_line(input, length);
	/* The empty line between a CR and its newline is none. */
	if (line && input->after_cr && !*length && *line == '\n' && !input->skipping)
		line = cut_next_line(input, length);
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
	unpacker_free(input->unpacker);
	if (input->converts)
		iconv_close(input->converter);
	if (input->kmsg)
		close(*input->kmsg);
	free(input->kmsg);
	free(input->raw);
	free(input->buffer);
}
