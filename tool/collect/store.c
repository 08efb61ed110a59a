// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/job.h"
#include "base/memory.h"
#include "collect/store.h"

#define DUMP_NAMES "qperr-*.tar.gz"
#define DELIVERY_TIMEOUT 20
/* /run is memory. */
#define MAX_PENDING_SIZE (64 << 20)

struct stored_dump {
	const char *path;
	uint64_t size;
	uint64_t dump_class;
};

int store_lock(const char *name, bool wait)
{
	AUTO_FREE char *path = format_string(RUN_DIRECTORY "/%s.lock", name);
	int fd, err = make_directory(RUN_DIRECTORY);

	if (err)
		return -err;
	fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0)
		return -errno;
	if (!flock(fd, LOCK_EX | (wait ? 0 : LOCK_NB)))
		return fd;
	err = errno;
	close(fd);
	return -err;
}

static void read_manifest(const char *path, struct dump *dump)
{
	static const char *const wanted[] = { "manifest", NULL };

	dump_unpack(path, wanted, dump);
}

static uint64_t number_in(const struct dump *dump, const char *key)
{
	AUTO_FREE char *value = dump_property(dump, key);
	uint64_t number;

	return parse_number(value, &number) ? number : 0;
}

/* Names begin with the time. */
static int by_class_then_age(const void *left, const void *right)
{
	const struct stored_dump *a = left, *b = right;

	return compare_numbers((double)a->dump_class, (double)b->dump_class) ?:
		       strcmp(a->path, b->path);
}

/* Processes' dumps go first, then those of mere reconnects. The one just written stays. */
static void delete_surplus(const char *directory, const char *newest, uint64_t max_dumps,
			   uint64_t max_size)
{
	AUTO_FREE struct stored_dump *all = NULL;
	uint64_t size = 0, count;
	AUTO_GLOB glob_t files;
	struct stat status;
	size_t i;

	find_paths(&files, "%s/" DUMP_NAMES, directory);
	count = files.gl_pathc;
	all = allocate(count, sizeof(*all));
	for (i = 0; i < count; i++) {
		all[i] = (struct stored_dump){ files.gl_pathv[i], stat(files.gl_pathv[i], &status) ?
									  0 :
									  status.st_size };
		size += all[i].size;
	}
	if (count <= max_dumps && size <= max_size)
		return;
	for (i = 0; i < count; i++) {
		AUTO_DUMP struct dump dump = {};

		read_manifest(all[i].path, &dump);
		all[i].dump_class = number_in(&dump, "rank");
	}
	sort(all, count, sizeof(*all), by_class_then_age);
	for (i = 0; i < files.gl_pathc && (count > max_dumps || size > max_size); i++) {
		if (!equals(last_component(all[i].path), newest) && !unlink(all[i].path)) {
			count--;
			size -= all[i].size;
		}
	}
}

/* What a writer that was killed has left. The caller's lock keeps out any other. */
static void remove_partial_files(const char *directory)
{
	AUTO_GLOB glob_t files;
	size_t i;

	find_paths(&files, "%s/{" DUMP_NAMES ",storm}.partial-*", directory);
	for (i = 0; i < files.gl_pathc; i++)
		unlink(files.gl_pathv[i]);
}

static int save_dump(const char *directory, const char *name, const struct text *bytes,
		     uint64_t max_dumps, uint64_t max_size)
{
	AUTO_FREE char *path = format_string("%s/%s", directory, name);
	int fd, err;

	remove_partial_files(directory);
	err = make_directory(directory) ?: replace_file(path, bytes);
	if (err)
		return err;
	/* The new name is on the disk before any old dump leaves it. */
	fd = open(directory, O_RDONLY | O_CLOEXEC);
	if (fd >= 0) {
		fsync(fd);
		close(fd);
	}
	delete_surplus(directory, name, max_dumps, max_size);
	return 0;
}

int store_stage(const struct config *config, const char *name, const struct dump *dump)
{
	AUTO_TEXT struct text bytes = {};
	const char *problem = dump_pack(dump, &bytes);

	if (problem) {
		warn("%s", problem);
		return EIO;
	}
	remove_partial_files(RUN_DIRECTORY);
	return save_dump(PENDING_DIRECTORY, name, &bytes, UINT64_MAX, MAX_PENDING_SIZE);
}

static void deliver_pending(const void *context)
{
	const struct config *config = context;
	struct stat before, after;
	int err, lock = store_lock("deliver", false);
	AUTO_GLOB glob_t files = {};
	size_t i;

	if (lock == -EWOULDBLOCK)
		printf("an earlier write to %s still hangs", config->directory);
	else if (lock < 0)
		printf("cannot lock a file in " RUN_DIRECTORY ": %s", strerror(-lock));
	if (lock < 0)
		return;
	find_paths(&files, PENDING_DIRECTORY "/" DUMP_NAMES);
	for (i = 0; i < files.gl_pathc; i++) {
		const char *path = files.gl_pathv[i];
		AUTO_TEXT struct text bytes = {};

		if (stat(path, &before) || read_file(path, &bytes))
			continue;
		err = save_dump(config->directory, last_component(path), &bytes, config->max_dumps,
				config->max_size);
		if (err) {
			printf("cannot write to %s: %s", config->directory, strerror(err));
			return;
		}
		/* If the disk was slow, the storm's dump may have grown meanwhile. */
		if (!stat(path, &after) && after.st_ino == before.st_ino)
			unlink(path);
	}
}

bool store_deliver(const struct config *config)
{
	struct job job = { .function = deliver_pending, .context = config };
	AUTO_GLOB glob_t files;
	bool delivered;

	find_paths(&files, PENDING_DIRECTORY "/" DUMP_NAMES);
	if (!files.gl_pathc)
		return true;
	run_jobs(&job, 1, DELIVERY_TIMEOUT);
	if (job.problem && !job.output.length)
		text_add(&job.output, "writing to %s %s", config->directory, job.problem);
	delivered = !job.output.length;
	if (!delivered)
		warn("%s; the dump waits in " PENDING_DIRECTORY " for the next try",
		     job.output.data);
	text_free(&job.output);
	return delivered;
}

char *store_find(const struct config *config, const char *load_id, uint64_t id)
{
	AUTO_GLOB glob_t files;
	size_t i;

	find_paths(&files, "%s/qperr-*-%.8s-*.tar.gz", config->directory, load_id);
	for (i = files.gl_pathc; i--;) {
		AUTO_DUMP struct dump dump = {};

		read_manifest(files.gl_pathv[i], &dump);
		if (number_in(&dump, "first_id") <= id && id <= number_in(&dump, "last_id"))
			return copy_string(files.gl_pathv[i]);
	}
	return NULL;
}
