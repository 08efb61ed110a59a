// SPDX-License-Identifier: GPL-2.0
/*
 * usage: reader once|loop|slowly GLOB
 * Reads the module's files, and exits with 1 at a record that is torn, or has a
 * forged line or a kernel address. "slowly" stops itself after the first bytes.
 */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KEY_LETTERS "abcdefghijklmnopqrstuvwxyz_"

static const char *path;
static unsigned long records;

static void require(bool holds, const char *problem, const char *text)
{
	if (!holds)
		errx(1, "%s: %s:\n%.3000s", path, problem, text);
}

static void check_bytes(const char *text, size_t length)
{
	size_t i;

	for (i = 0; i < length; i++)
		require((text[i] >= ' ' && text[i] <= '~') || text[i] == '\n', "a raw byte", text);
	require(!length || text[length - 1] == '\n', "half a line", text);
}

static void check_key(const char *record, const char *line)
{
	size_t length = strspn(line, KEY_LETTERS);
	const char *address = strstr(line, "ffff");

	require(length && line[length] == ':' && line[length + 1] == ' ', "no key", record);
	require(memmem(record, line + length + 1 - record, line - 1, length + 2) == line - 1,
		"a key stands twice", record);
	/* Private data is the peer's to choose. */
	if (address && address < strchr(line, '\n') && strncmp(line, "re", 2) != 0)
		require(strspn(address, "0123456789abcdef") < 16, "a kernel address", record);
}

/* Returns the next record. */
static const char *check_record(const char *record)
{
	const char *line = strchr(record, '\n') + 1;

	require(!strncmp(line, "format: 1\n", 10), "no format", record);
	for (; strncmp(line, "events:\n", 8) != 0; line = strchr(line, '\n') + 1)
		check_key(record, line);
	for (line += 8; *line && *line != '\n'; line = strchr(line, '\n') + 1)
		require(!strncmp(line, "  ", 2), "no event", record);
	records++;
	return line + !!*line;
}

static void read_file(bool slowly)
{
	bool has_records = !strstr(path, "/qps") && !strstr(path, "/events");
	size_t length = 0, size = 4096;
	int fd = open(path, O_RDONLY);
	char *text = malloc(size + 1);
	const char *record;
	ssize_t got = -1;

	/* A file can go at any time, and a read can lack memory. */
	while (fd >= 0 && (got = read(fd, text + length, slowly ? 100 : size - length)) > 0) {
		length += got;
		if (length == size)
			text = realloc(text, (size *= 2) + 1);
		if (slowly)
			raise(SIGSTOP);
		slowly = false;
	}
	text[got ? 0 : length] = '\0';
	check_bytes(text, got ? 0 : length);
	for (record = text; has_records && *record;)
		record = check_record(record);
	free(text);
	close(fd);
}

int main(int argc, char **argv)
{
	glob_t files;
	size_t i;

	if (argc != 3)
		errx(2, "usage: reader once|loop|slowly GLOB");
	do {
		glob(argv[2], GLOB_BRACE, NULL, &files);
		for (i = 0; i < files.gl_pathc; i++) {
			path = files.gl_pathv[i];
			read_file(!strcmp(argv[1], "slowly"));
		}
		globfree(&files);
	} while (!strcmp(argv[1], "loop") && !usleep(300000));
	printf("%lu\n", records);
	return 0;
}
