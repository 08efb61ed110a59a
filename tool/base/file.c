// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

int read_file(const char *path, struct text *content)
{
	int err, fd = open(path, O_RDONLY | O_CLOEXEC);
	char chunk[65536];
	ssize_t length;

	if (fd < 0)
		return errno;
	text_append(content, "", 0);
	while ((length = read(fd, chunk, sizeof(chunk))) > 0)
		text_append(content, chunk, length);
	err = length ? errno : 0;
	close(fd);
	return err;
}

char *read_value(const char *path_format, ...)
{
	struct text content = {};
	char path[PATH_MAX];
	va_list arguments;

	va_start(arguments, path_format);
	vsnprintf(path, sizeof(path), path_format, arguments);
	va_end(arguments);
	if (read_file(path, &content))
		text_free(&content);
	else if (content.length && content.data[content.length - 1] == '\n')
		content.data[content.length - 1] = '\0';
	return content.data;
}

int write_all(int fd, const struct text *content)
{
	ssize_t written;
	size_t done;

	for (done = 0; done < content->length; done += written) {
		written = write(fd, content->data + done, content->length - done);
		if (written < 0)
			return errno;
	}
	return 0;
}

int replace_file(const char *path, const struct text *content)
{
	return replace_file_with_mode(path, content, 0600);
}

int replace_file_with_mode(const char *path, const struct text *content, unsigned int mode)
{
	AUTO_FREE char *partial = format_string("%s.partial-XXXXXX", path);
	int err, fd = mkostemp(partial, O_CLOEXEC);

	if (fd < 0)
		return errno;
	err = write_all(fd, content);
	if (!err && (fchmod(fd, mode) || fsync(fd) || rename(partial, path)))
		err = errno;
	close(fd);
	if (err)
		unlink(partial);
	return err;
}

int make_directory(const char *path)
{
	AUTO_FREE char *parent = copy_string(path);
	char *slash;

	for (slash = strchr(parent + 1, '/'); slash && slash[1]; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(parent, 0755);
		*slash = '/';
	}
	return mkdir(path, 0700) && errno != EEXIST ? errno : 0;
}

void find_paths(glob_t *found, const char *pattern_format, ...)
{
	char pattern[PATH_MAX];
	va_list arguments;

	va_start(arguments, pattern_format);
	vsnprintf(pattern, sizeof(pattern), pattern_format, arguments);
	va_end(arguments);
	memset(found, 0, sizeof(*found));
	glob(pattern, GLOB_BRACE, NULL, found);
}

const char *last_component(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

char *path_component(const char *path, int index)
{
	path += *path == '/';
	while (index-- && strchr(path, '/'))
		path = strchr(path, '/') + 1;
	return copy_bytes(path, strcspn(path, "/"));
}
