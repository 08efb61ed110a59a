// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "commands/command.h"

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	warn_with_list(format, arguments);
	va_end(arguments);
	exit(EXIT_FAILURE);
}

void die_of_usage(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	warn_with_list(format, arguments);
	va_end(arguments);
	fputs("Try 'rdma-qperr --help'.\n", stderr);
	exit(EXIT_USAGE);
}

void die_on_problem(const char *problem)
{
	if (problem)
		die("%s", problem);
}

struct record *find_record(struct snapshot *snapshot, const char *dump, const char *name)
{
	const char *slash = strrchr(name, '/');
	/* DEV/PORT/QPN is understood too. */
	AUTO_FREE char *device = slash ? copy_bytes(name, strcspn(name, "/")) : NULL;
	struct record *record;
	uint64_t number;

	if (!parse_number(slash ? slash + 1 : name, &number))
		die_of_usage("'%s' is neither DEV/QPN nor a failure's id", name);
	die_on_problem(snapshot_load(snapshot, dump, 0));
	record = newest_record(&snapshot->failures, device, number);
	if (!record && device) {
		snapshot_free(snapshot);
		die_on_problem(snapshot_load(snapshot, dump, WITH_OTHERS));
		record = newest_record(&snapshot->others, device, number);
	}
	if (!record)
		die("no record of %s%s; 'rdma-qperr list --all' shows those that are kept",
		    device ? "QP " : "failure ", name);
	add_live_details(snapshot, &record, 1);
	return record;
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
