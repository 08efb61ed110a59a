// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "commands/command.h"
#include "host/details.h"

void add_live_details(const struct snapshot *snapshot, struct record **records, size_t count)
{
	const char *problem = snapshot->from_dump ? NULL :
						    details_add(records, count, snapshot->load_id,
								DETAILS_TIMEOUT);

	if (problem)
		warn("some details of owners and paths are missing: the search %s", problem);
}

void load_filtered(struct snapshot *snapshot, const struct arguments *arguments, unsigned int parts)
{
	snapshot_load(snapshot, arguments->from, parts);
	filter_apply(&arguments->filter, &snapshot->failures);
	filter_apply(&arguments->filter, &snapshot->others);
	add_live_details(snapshot, snapshot->failures.items, snapshot->failures.count);
}

static int write_in_place(const char *path, const struct text *bytes)
{
	int err, fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);

	if (fd < 0)
		return errno;
	err = write_all(fd, bytes);
	close(fd);
	return err;
}

void write_output(const struct arguments *arguments, const struct text *bytes, unsigned int mode)
{
	const char *path = arguments->output ?: "-";
	struct stat status;
	int err;

	if (equals(path, "-"))
		err = write_all(STDOUT_FILENO, bytes);
	else if (!lstat(path, &status) && !S_ISREG(status.st_mode))
		err = write_in_place(path, bytes); /* a device or a link is not to be replaced */
	else
		err = replace_file_with_mode(path, bytes, mode);
	if (err)
		die("cannot write %s: %s", equals(path, "-") ? "the output" : path, strerror(err));
}
